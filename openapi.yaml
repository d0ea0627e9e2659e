openapi: 3.1.0
info:
  title: framekiln
  description: Bakes animated glTF into integer vertex frames, and converts Nintendo J3D animations such as BTK to JSON and back
  license:
    name: MIT
    identifier: MIT
  version: 0.3.0
paths:
  /bake:
    post:
      tags:
      - convert
      summary: Bake an animated glTF model into integer vertex frames
      operationId: bake
      responses:
        '200':
          description: The document, a picture, or a zip of a bundle.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BakedDocument'
            application/zip:
              schema:
                $ref: '#/components/schemas/Binary'
            image/png:
              schema:
                $ref: '#/components/schemas/Binary'
            image/gif:
              schema:
                $ref: '#/components/schemas/Binary'
          headers:
            Content-Disposition:
              schema:
                type: string
              description: A file name for the result.
              required: true
            X-Notes:
              schema:
                type: string
              description: A JSON array of texts on what was not checked or was renamed, in ASCII, cut to 1 KiB.
              required: false
            X-Request-Id:
              schema:
                type: string
              description: The caller's own id, if it sent one.
              required: true
            X-Warnings:
              schema:
                type: string
              description: A JSON array of warnings, in ASCII, cut to 1 KiB.
              required: false
        '400':
          description: A wrong option, a pattern that matches nothing, or not the files that the route takes.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The service has a token, and it was not sent.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The upload stalled, or the request took too long.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The upload is too large, or has too many parts.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The file is not of a kind that this route takes.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: The file is broken, does not fit the output, passes a limit, or has a warning under `strict`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is busy. Try again after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              required: true
              schema:
                type: integer
      parameters:
      - description: 'Frames a second: above 0, up to 1000.'
        in: query
        name: fps
        schema:
          default: 20
          exclusiveMinimum: 0
          format: double
          maximum: 1000
          type: number
      - description: 'The model''s height in output units. Unless this or `scale` is given: 2048, or glTF''s units for `vat` and `bones`.'
        in: query
        name: target
        schema:
          exclusiveMinimum: 0
          format: double
          type: number
        x-formats:
        - json
        - raw
        - vat
        - bones
        - png
        - gif
      - description: Output units per glTF unit, in place of `target`, so that several files share one scale.
        in: query
        name: scale
        schema:
          exclusiveMinimum: 0
          format: double
          type: number
        x-formats:
        - json
        - raw
        - vat
        - bones
        - png
        - gif
      - description: What is written.
        in: query
        name: format
        schema:
          default: json
          enum:
          - json
          - raw
          - vat
          - bones
          - pc2
          - png
          - gif
          type: string
      - description: 'The size of a number, 16 or 32: in `raw` 16 unless given, and in `vat` and `bones` what the model needs.'
        in: query
        name: bits
        schema:
          format: int32
          maximum: 32
          minimum: 16
          multipleOf: 16
          type: integer
        x-formats:
        - raw
        - vat
        - bones
      - description: Indent objects; each array of numbers stays on one line.
        in: query
        name: pretty
        schema:
          default: false
          type: boolean
        x-formats:
        - json
        - raw
        - vat
        - bones
      - description: Refuse a model that has a warning.
        in: query
        name: strict
        schema:
          default: false
          type: boolean
      - description: Bake this scene, not the default one.
        in: query
        name: scene
        schema:
          type: string
      - description: Only these clips, in the order asked.
        in: query
        name: clip
        schema:
          items:
            type: string
          type: array
      - description: Match a bone of the added clips with one of the model's.
        in: query
        name: bone_map
        schema:
          items:
            type: string
          type: array
      - description: Only the meshes at or under these nodes.
        in: query
        name: node
        schema:
          items:
            type: string
          type: array
      - description: All but the meshes at or under these nodes.
        in: query
        name: exclude
        schema:
          items:
            type: string
          type: array
      - description: Only the mesh with the most faces, measured on its stored positions, as gltfextract does.
        in: query
        name: densest
        schema:
          default: false
          type: boolean
      - description: Space these clips' frames evenly and leave out the end, so that no pose shows twice at the seam.
        in: query
        name: loop
        schema:
          items:
            type: string
          type: array
      - description: Start each clip at its first key, not at 0.
        in: query
        name: trim
        schema:
          default: false
          type: boolean
      - description: What each output axis takes, such as `x,-y,-z`.
        in: query
        name: axes
        schema:
          default: x,y,z
          type: string
        x-formats:
        - json
        - raw
        - vat
        - bones
        - pc2
      - description: Take this node's travel over the ground out of the frames and write it apart; `auto` finds the node.
        in: query
        name: root_motion
        schema:
          type: string
        x-formats:
        - json
        - raw
        - vat
        - bones
        - png
        - gif
      - description: Merge the vertices of a part that are equal in all that is written, and drop unused ones.
        in: query
        name: weld
        schema:
          default: false
          type: boolean
      - description: Simplify the whole model to at most this many faces.
        in: query
        name: max_faces
        schema:
          format: int32
          maximum: 4294967295
          minimum: 1
          type: integer
      - description: Add reversed faces to double-sided parts, for a runtime that always culls.
        in: query
        name: back_faces
        schema:
          default: false
          type: boolean
      - description: Also apply a skinned mesh's node transform, as gltfextract does.
        in: query
        name: apply_mesh_transform
        schema:
          default: false
          type: boolean
      - description: Write each frame's normals. Unless this is given, only `vat` does.
        in: query
        name: normals
        schema:
          type: boolean
        x-formats:
        - json
        - raw
        - vat
      - description: Add these nodes' world matrices in each frame, to attach things to.
        in: query
        name: socket
        schema:
          items:
            type: string
          type: array
        x-formats:
        - json
        - raw
        - vat
        - bones
      - description: Add the base colour's texture coordinates.
        in: query
        name: uvs
        schema:
          default: false
          type: boolean
        x-formats:
        - json
        - raw
        - vat
        - pc2
      - description: Add a colour for each face, sampled at its centre.
        in: query
        name: face_colors
        schema:
          default: false
          type: boolean
        x-formats:
        - json
        - raw
        - png
        - gif
      - description: Add each clip's bounding box.
        in: query
        name: bounds
        schema:
          default: false
          type: boolean
        x-formats:
        - json
        - raw
      - description: How colours are encoded.
        in: query
        name: color_space
        schema:
          default: srgb
          enum:
          - srgb
          - linear
          type: string
        x-formats:
        - json
        - raw
      - description: Write the legacy arrays, which repeat the frames, faces and colours. On unless set to false.
        in: query
        name: legacy
        schema:
          default: true
          type: boolean
        x-formats:
        - json
        - raw
      - description: Write the skin block. On unless set to false.
        in: query
        name: skin
        schema:
          default: true
          type: boolean
        x-formats:
        - json
        - raw
      - description: Write each clip apart, all at one scale, as a bundle.
        in: query
        name: split
        schema:
          default: false
          type: boolean
        x-formats:
        - json
        - raw
        - vat
        - bones
      - description: Keep the model's materials and images in the mesh. If set to false, it is one primitive with baked colours.
        in: query
        name: materials
        schema:
          default: true
          type: boolean
        x-formats:
        - vat
        - bones
      - description: The most texels in a row of a `vat`; unless given, 8192 where that fits.
        in: query
        name: max_width
        schema:
          format: int32
          maximum: 16384
          minimum: 1
          type: integer
        x-formats:
        - vat
      - description: The side of one frame in a picture, in pixels; unless given, it suits the number of frames.
        in: query
        name: size
        schema:
          format: int32
          maximum: 2048
          minimum: 16
          type: integer
        x-formats:
        - png
        - gif
      - description: Where a picture is seen from; three-quarter unless given.
        in: query
        name: view
        schema:
          enum:
          - three-quarter
          - front
          - side
          type: string
        x-formats:
        - png
        - gif
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: A file's bytes.
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: The model, and any side files; or a zip of them.
                  minItems: 1
                clips_from:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: glTFs or .vrma files whose clips are added, with any side files; or zips of them.
                  default: []
        required: true
      security:
      - {}
      - token: []
  /btk:
    post:
      tags:
      - convert
      summary: Convert a J3D animation to JSON and back, or a BTK to glTF and back
      operationId: btk
      responses:
        '200':
          description: The other form of the file, or the `format` asked for.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BtkResult'
            application/octet-stream:
              schema:
                $ref: '#/components/schemas/Binary'
            model/gltf-binary:
              schema:
                $ref: '#/components/schemas/Binary'
          headers:
            Content-Disposition:
              schema:
                type: string
              description: A file name for the result.
              required: true
            X-Notes:
              schema:
                type: string
              description: A JSON array of texts on what was not checked or was renamed, in ASCII, cut to 1 KiB.
              required: false
            X-Request-Id:
              schema:
                type: string
              description: The caller's own id, if it sent one.
              required: true
            X-Warnings:
              schema:
                type: string
              description: A JSON array of warnings, in ASCII, cut to 1 KiB.
              required: false
        '400':
          description: A wrong option, a pattern that matches nothing, or not the files that the route takes.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The service has a token, and it was not sent.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The upload stalled, or the request took too long.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The upload is too large, or has too many parts.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The file is not of a kind that this route takes.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: The file is broken, does not fit the output, passes a limit, or has a warning under `strict`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is busy. Try again after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              required: true
              schema:
                type: integer
      parameters:
      - description: Round the numbers of a JSON output to so many decimals; -1 does not round.
        in: query
        name: ndigits
        schema:
          default: -1
          format: int32
          type: integer
        x-formats:
        - json
        - frames
      - description: What is written. Without it, a binary file becomes JSON, and JSON or glTF a binary file.
        in: query
        name: format
        schema:
          enum:
          - btk
          - json
          - frames
          - gltf
          type: string
      - description: Make it play this many times as fast, by changing its duration, key frames and tangents.
        in: query
        name: speed
        schema:
          format: double
          maximum: 1000
          minimum: 0.001
          type: number
      - description: Refuse a file that has a warning.
        in: query
        name: strict
        schema:
          default: false
          type: boolean
      - description: BTK frames a second, to or from glTF; unless given, what the glTF records, or 30.
        in: query
        name: fps
        schema:
          format: double
          maximum: 1000
          minimum: 0.001
          type: number
        x-formats:
        - gltf
      - description: The glTF clip to convert; unless given, the first that moves a texture.
        in: query
        name: clip
        schema:
          type: string
        x-formats: []
      - description: The texture matrix that a glTF's animations drive, where its extras do not say; 0 unless given.
        in: query
        name: slot
        schema:
          format: int32
          maximum: 255
          minimum: 0
          type: integer
        x-formats: []
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: A file's bytes.
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: The animation, its JSON, or a glTF with any side files.
                  minItems: 1
                model:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: A BMD, BDL or BMT, or an archive with some, to check J3D animations against.
                  default: []
        required: true
      security:
      - {}
      - token: []
  /unpack:
    post:
      tags:
      - convert
      summary: Take the animations out of an archive, as JSON
      operationId: unpack
      responses:
        '200':
          description: A zip with each file at its path.
          content:
            application/zip:
              schema:
                $ref: '#/components/schemas/Binary'
          headers:
            Content-Disposition:
              schema:
                type: string
              description: A file name for the result.
              required: true
            X-Notes:
              schema:
                type: string
              description: A JSON array of texts on what was not checked or was renamed, in ASCII, cut to 1 KiB.
              required: false
            X-Request-Id:
              schema:
                type: string
              description: The caller's own id, if it sent one.
              required: true
            X-Warnings:
              schema:
                type: string
              description: A JSON array of warnings, in ASCII, cut to 1 KiB.
              required: false
        '400':
          description: A wrong option, a pattern that matches nothing, or not the files that the route takes.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The service has a token, and it was not sent.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The upload stalled, or the request took too long.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The upload is too large, or has too many parts.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The file is not of a kind that this route takes.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: The file is broken, does not fit the output, passes a limit, or has a warning under `strict`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is busy. Try again after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              required: true
              schema:
                type: integer
      parameters:
      - description: 'Only these members: a path, a name or a glob.'
        in: query
        name: member
        schema:
          items:
            type: string
          type: array
      - description: Also take out the members that are no animations, as they are.
        in: query
        name: all
        schema:
          default: false
          type: boolean
      - description: Refuse an archive that has a warning.
        in: query
        name: strict
        schema:
          default: false
          type: boolean
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: A file's bytes.
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: The RARC archive.
                  minItems: 1
        required: true
      security:
      - {}
      - token: []
  /pack:
    post:
      tags:
      - convert
      summary: Put files into an archive
      operationId: pack
      responses:
        '200':
          description: The new archive.
          content:
            application/octet-stream:
              schema:
                $ref: '#/components/schemas/Binary'
          headers:
            Content-Disposition:
              schema:
                type: string
              description: A file name for the result.
              required: true
            X-Notes:
              schema:
                type: string
              description: A JSON array of texts on what was not checked or was renamed, in ASCII, cut to 1 KiB.
              required: false
            X-Request-Id:
              schema:
                type: string
              description: The caller's own id, if it sent one.
              required: true
            X-Warnings:
              schema:
                type: string
              description: A JSON array of warnings, in ASCII, cut to 1 KiB.
              required: false
        '400':
          description: A wrong option, a pattern that matches nothing, or not the files that the route takes.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The service has a token, and it was not sent.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The upload stalled, or the request took too long.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The upload is too large, or has too many parts.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The file is not of a kind that this route takes.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: The file is broken, does not fit the output, passes a limit, or has a warning under `strict`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is busy. Try again after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              required: true
              schema:
                type: integer
      parameters:
      - description: Add the files that match no member.
        in: query
        name: add
        schema:
          default: false
          type: boolean
      - description: Refuse a changed member that has a warning.
        in: query
        name: strict
        schema:
          default: false
          type: boolean
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: The RARC archive, and then the JSON or binary files to put into it, or a zip of them.
                  minItems: 2
                model:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: A BMD, BDL or BMT, or an archive with some, to check J3D animations against.
                  default: []
        required: true
      security:
      - {}
      - token: []
  /inspect:
    post:
      tags:
      - convert
      summary: Describe a model, an animation or an archive without converting it
      operationId: inspect
      responses:
        '200':
          description: What the file holds; for a model, as the options would bake it.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Inspection'
          headers:
            Content-Disposition:
              schema:
                type: string
              description: A file name for the result.
              required: true
            X-Notes:
              schema:
                type: string
              description: A JSON array of texts on what was not checked or was renamed, in ASCII, cut to 1 KiB.
              required: false
            X-Request-Id:
              schema:
                type: string
              description: The caller's own id, if it sent one.
              required: true
            X-Warnings:
              schema:
                type: string
              description: A JSON array of warnings, in ASCII, cut to 1 KiB.
              required: false
        '400':
          description: A wrong option, a pattern that matches nothing, or not the files that the route takes.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The service has a token, and it was not sent.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The upload stalled, or the request took too long.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The upload is too large, or has too many parts.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The file is not of a kind that this route takes.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: The file is broken, does not fit the output, passes a limit, or has a warning under `strict`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is busy. Try again after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              required: true
              schema:
                type: integer
      parameters:
      - description: 'Frames a second: above 0, up to 1000.'
        in: query
        name: fps
        schema:
          default: 20
          exclusiveMinimum: 0
          format: double
          maximum: 1000
          type: number
      - description: 'The model''s height in output units. Unless this or `scale` is given: 2048, or glTF''s units for `vat` and `bones`.'
        in: query
        name: target
        schema:
          exclusiveMinimum: 0
          format: double
          type: number
        x-formats:
        - json
        - raw
        - vat
        - bones
        - png
        - gif
      - description: Output units per glTF unit, in place of `target`, so that several files share one scale.
        in: query
        name: scale
        schema:
          exclusiveMinimum: 0
          format: double
          type: number
        x-formats:
        - json
        - raw
        - vat
        - bones
        - png
        - gif
      - description: What is written.
        in: query
        name: format
        schema:
          default: json
          enum:
          - json
          - raw
          - vat
          - bones
          - pc2
          - png
          - gif
          type: string
      - description: 'The size of a number, 16 or 32: in `raw` 16 unless given, and in `vat` and `bones` what the model needs.'
        in: query
        name: bits
        schema:
          format: int32
          maximum: 32
          minimum: 16
          multipleOf: 16
          type: integer
        x-formats:
        - raw
        - vat
        - bones
      - description: Indent objects; each array of numbers stays on one line.
        in: query
        name: pretty
        schema:
          default: false
          type: boolean
        x-formats:
        - json
        - raw
        - vat
        - bones
      - description: Refuse a model that has a warning.
        in: query
        name: strict
        schema:
          default: false
          type: boolean
      - description: Bake this scene, not the default one.
        in: query
        name: scene
        schema:
          type: string
      - description: Only these clips, in the order asked.
        in: query
        name: clip
        schema:
          items:
            type: string
          type: array
      - description: Match a bone of the added clips with one of the model's.
        in: query
        name: bone_map
        schema:
          items:
            type: string
          type: array
      - description: Only the meshes at or under these nodes.
        in: query
        name: node
        schema:
          items:
            type: string
          type: array
      - description: All but the meshes at or under these nodes.
        in: query
        name: exclude
        schema:
          items:
            type: string
          type: array
      - description: Only the mesh with the most faces, measured on its stored positions, as gltfextract does.
        in: query
        name: densest
        schema:
          default: false
          type: boolean
      - description: Space these clips' frames evenly and leave out the end, so that no pose shows twice at the seam.
        in: query
        name: loop
        schema:
          items:
            type: string
          type: array
      - description: Start each clip at its first key, not at 0.
        in: query
        name: trim
        schema:
          default: false
          type: boolean
      - description: What each output axis takes, such as `x,-y,-z`.
        in: query
        name: axes
        schema:
          default: x,y,z
          type: string
        x-formats:
        - json
        - raw
        - vat
        - bones
        - pc2
      - description: Take this node's travel over the ground out of the frames and write it apart; `auto` finds the node.
        in: query
        name: root_motion
        schema:
          type: string
        x-formats:
        - json
        - raw
        - vat
        - bones
        - png
        - gif
      - description: Merge the vertices of a part that are equal in all that is written, and drop unused ones.
        in: query
        name: weld
        schema:
          default: false
          type: boolean
      - description: Simplify the whole model to at most this many faces.
        in: query
        name: max_faces
        schema:
          format: int32
          maximum: 4294967295
          minimum: 1
          type: integer
      - description: Add reversed faces to double-sided parts, for a runtime that always culls.
        in: query
        name: back_faces
        schema:
          default: false
          type: boolean
      - description: Also apply a skinned mesh's node transform, as gltfextract does.
        in: query
        name: apply_mesh_transform
        schema:
          default: false
          type: boolean
      - description: Write each frame's normals. Unless this is given, only `vat` does.
        in: query
        name: normals
        schema:
          type: boolean
        x-formats:
        - json
        - raw
        - vat
      - description: Add these nodes' world matrices in each frame, to attach things to.
        in: query
        name: socket
        schema:
          items:
            type: string
          type: array
        x-formats:
        - json
        - raw
        - vat
        - bones
      - description: Add the base colour's texture coordinates.
        in: query
        name: uvs
        schema:
          default: false
          type: boolean
        x-formats:
        - json
        - raw
        - vat
        - pc2
      - description: Add a colour for each face, sampled at its centre.
        in: query
        name: face_colors
        schema:
          default: false
          type: boolean
        x-formats:
        - json
        - raw
        - png
        - gif
      - description: Add each clip's bounding box.
        in: query
        name: bounds
        schema:
          default: false
          type: boolean
        x-formats:
        - json
        - raw
      - description: How colours are encoded.
        in: query
        name: color_space
        schema:
          default: srgb
          enum:
          - srgb
          - linear
          type: string
        x-formats:
        - json
        - raw
      - description: Write the legacy arrays, which repeat the frames, faces and colours. On unless set to false.
        in: query
        name: legacy
        schema:
          default: true
          type: boolean
        x-formats:
        - json
        - raw
      - description: Write the skin block. On unless set to false.
        in: query
        name: skin
        schema:
          default: true
          type: boolean
        x-formats:
        - json
        - raw
      - description: Write each clip apart, all at one scale, as a bundle.
        in: query
        name: split
        schema:
          default: false
          type: boolean
        x-formats:
        - json
        - raw
        - vat
        - bones
      - description: Keep the model's materials and images in the mesh. If set to false, it is one primitive with baked colours.
        in: query
        name: materials
        schema:
          default: true
          type: boolean
        x-formats:
        - vat
        - bones
      - description: The most texels in a row of a `vat`; unless given, 8192 where that fits.
        in: query
        name: max_width
        schema:
          format: int32
          maximum: 16384
          minimum: 1
          type: integer
        x-formats:
        - vat
      - description: The side of one frame in a picture, in pixels; unless given, it suits the number of frames.
        in: query
        name: size
        schema:
          format: int32
          maximum: 2048
          minimum: 16
          type: integer
        x-formats:
        - png
        - gif
      - description: Where a picture is seen from; three-quarter unless given.
        in: query
        name: view
        schema:
          enum:
          - three-quarter
          - front
          - side
          type: string
        x-formats:
        - png
        - gif
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: A file's bytes.
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: The model, animation or archive, and any side files.
                  minItems: 1
                clips_from:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: glTFs or .vrma files whose clips are added, with any side files; or zips of them.
                  default: []
                model:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: A BMD, BDL or BMT, or an archive with some, to check J3D animations against.
                  default: []
        required: true
      security:
      - {}
      - token: []
  /preview:
    post:
      tags:
      - convert
      summary: Describe a file and give the part of it that the page shows
      operationId: preview
      responses:
        '200':
          description: What `/inspect` gives, with one clip's frames or one animation's JSON.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preview'
          headers:
            Content-Disposition:
              schema:
                type: string
              description: A file name for the result.
              required: true
            X-Notes:
              schema:
                type: string
              description: A JSON array of texts on what was not checked or was renamed, in ASCII, cut to 1 KiB.
              required: false
            X-Request-Id:
              schema:
                type: string
              description: The caller's own id, if it sent one.
              required: true
            X-Warnings:
              schema:
                type: string
              description: A JSON array of warnings, in ASCII, cut to 1 KiB.
              required: false
        '400':
          description: A wrong option, a pattern that matches nothing, or not the files that the route takes.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The service has a token, and it was not sent.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The upload stalled, or the request took too long.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The upload is too large, or has too many parts.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The file is not of a kind that this route takes.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: The file is broken, does not fit the output, passes a limit, or has a warning under `strict`.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is busy. Try again after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              required: true
              schema:
                type: integer
      parameters:
      - description: Which of a model's clips, or of an archive's animations, counting from 0.
        in: query
        name: shown
        schema:
          default: 0
          format: int32
          minimum: 0
          type: integer
      - description: 'Frames a second: above 0, up to 1000.'
        in: query
        name: fps
        schema:
          default: 20
          exclusiveMinimum: 0
          format: double
          maximum: 1000
          type: number
      - description: 'The model''s height in output units. Unless this or `scale` is given: 2048, or glTF''s units for `vat` and `bones`.'
        in: query
        name: target
        schema:
          exclusiveMinimum: 0
          format: double
          type: number
      - description: Output units per glTF unit, in place of `target`, so that several files share one scale.
        in: query
        name: scale
        schema:
          exclusiveMinimum: 0
          format: double
          type: number
      - description: What is written.
        in: query
        name: format
        schema:
          default: json
          enum:
          - json
          - raw
          - vat
          - bones
          - pc2
          - png
          - gif
          type: string
      - description: 'The size of a number, 16 or 32: in `raw` 16 unless given, and in `vat` and `bones` what the model needs.'
        in: query
        name: bits
        schema:
          format: int32
          maximum: 32
          minimum: 16
          multipleOf: 16
          type: integer
      - description: Indent objects; each array of numbers stays on one line.
        in: query
        name: pretty
        schema:
          default: false
          type: boolean
      - description: Refuse a model that has a warning.
        in: query
        name: strict
        schema:
          default: false
          type: boolean
      - description: Bake this scene, not the default one.
        in: query
        name: scene
        schema:
          type: string
      - description: Only these clips, in the order asked.
        in: query
        name: clip
        schema:
          items:
            type: string
          type: array
      - description: Match a bone of the added clips with one of the model's.
        in: query
        name: bone_map
        schema:
          items:
            type: string
          type: array
      - description: Only the meshes at or under these nodes.
        in: query
        name: node
        schema:
          items:
            type: string
          type: array
      - description: All but the meshes at or under these nodes.
        in: query
        name: exclude
        schema:
          items:
            type: string
          type: array
      - description: Only the mesh with the most faces, measured on its stored positions, as gltfextract does.
        in: query
        name: densest
        schema:
          default: false
          type: boolean
      - description: Space these clips' frames evenly and leave out the end, so that no pose shows twice at the seam.
        in: query
        name: loop
        schema:
          items:
            type: string
          type: array
      - description: Start each clip at its first key, not at 0.
        in: query
        name: trim
        schema:
          default: false
          type: boolean
      - description: What each output axis takes, such as `x,-y,-z`.
        in: query
        name: axes
        schema:
          default: x,y,z
          type: string
      - description: Take this node's travel over the ground out of the frames and write it apart; `auto` finds the node.
        in: query
        name: root_motion
        schema:
          type: string
      - description: Merge the vertices of a part that are equal in all that is written, and drop unused ones.
        in: query
        name: weld
        schema:
          default: false
          type: boolean
      - description: Simplify the whole model to at most this many faces.
        in: query
        name: max_faces
        schema:
          format: int32
          maximum: 4294967295
          minimum: 1
          type: integer
      - description: Add reversed faces to double-sided parts, for a runtime that always culls.
        in: query
        name: back_faces
        schema:
          default: false
          type: boolean
      - description: Also apply a skinned mesh's node transform, as gltfextract does.
        in: query
        name: apply_mesh_transform
        schema:
          default: false
          type: boolean
      - description: Write each frame's normals. Unless this is given, only `vat` does.
        in: query
        name: normals
        schema:
          type: boolean
      - description: Add these nodes' world matrices in each frame, to attach things to.
        in: query
        name: socket
        schema:
          items:
            type: string
          type: array
      - description: Add the base colour's texture coordinates.
        in: query
        name: uvs
        schema:
          default: false
          type: boolean
      - description: Add a colour for each face, sampled at its centre.
        in: query
        name: face_colors
        schema:
          default: false
          type: boolean
      - description: Add each clip's bounding box.
        in: query
        name: bounds
        schema:
          default: false
          type: boolean
      - description: How colours are encoded.
        in: query
        name: color_space
        schema:
          default: srgb
          enum:
          - srgb
          - linear
          type: string
      - description: Write the legacy arrays, which repeat the frames, faces and colours. On unless set to false.
        in: query
        name: legacy
        schema:
          default: true
          type: boolean
      - description: Write the skin block. On unless set to false.
        in: query
        name: skin
        schema:
          default: true
          type: boolean
      - description: Write each clip apart, all at one scale, as a bundle.
        in: query
        name: split
        schema:
          default: false
          type: boolean
      - description: Keep the model's materials and images in the mesh. If set to false, it is one primitive with baked colours.
        in: query
        name: materials
        schema:
          default: true
          type: boolean
      - description: The most texels in a row of a `vat`; unless given, 8192 where that fits.
        in: query
        name: max_width
        schema:
          format: int32
          maximum: 16384
          minimum: 1
          type: integer
      - description: The side of one frame in a picture, in pixels; unless given, it suits the number of frames.
        in: query
        name: size
        schema:
          format: int32
          maximum: 2048
          minimum: 16
          type: integer
      - description: Where a picture is seen from; three-quarter unless given.
        in: query
        name: view
        schema:
          enum:
          - three-quarter
          - front
          - side
          type: string
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: A file's bytes.
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: The model, animation or archive, and any side files.
                  minItems: 1
                clips_from:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: glTFs or .vrma files whose clips are added, with any side files; or zips of them.
                  default: []
                model:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: A BMD, BDL or BMT, or an archive with some, to check J3D animations against.
                  default: []
        required: true
      security:
      - {}
      - token: []
  /healthz:
    get:
      tags:
      - operate
      summary: Whether the process is alive
      operationId: healthz
      responses:
        '200':
          description: It is.
          content:
            text/plain:
              schema:
                type: string
  /readyz:
    get:
      tags:
      - operate
      summary: Whether a balancer should send work here
      operationId: readyz
      responses:
        '200':
          description: It should.
          content:
            text/plain:
              schema:
                type: string
        '503':
          description: The service is draining.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /metrics:
    get:
      tags:
      - operate
      summary: Counters and gauges for Prometheus
      operationId: metrics
      responses:
        '200':
          description: In the text format.
          content:
            application/openmetrics-text:
              schema:
                type: string
components:
  schemas:
    AlphaMode:
      type: string
      description: How a material's alpha is meant, as glTF spells it.
      enum:
      - OPAQUE
      - MASK
      - BLEND
    AnimationInfo:
      type: object
      description: One animation of a BTK.
      required:
      - material
      - slot
      - keys
      properties:
        material:
          type: string
          description: The material that the animation drives.
        slot:
          type: integer
          format: int32
          description: The texture matrix that the animation drives.
          minimum: 0
        keys:
          type: object
          description: The number of keys on each track that has more than one.
          additionalProperties:
            type: integer
            minimum: 0
          propertyNames:
            type: string
    AnimationType:
      type: string
      description: What a J3D animation moves.
      enum:
      - btk
      - brk
      - bpk
      - btp
      - bva
      - bck
    ArchiveInfo:
      type: object
      description: A RARC archive.
      required:
      - name
      - members
      - warnings
      properties:
        name:
          type: string
          description: The file's name.
        compression:
          type: string
          description: '`Yaz0` or `Yay0`, if the archive is compressed.'
        members:
          type: array
          items:
            $ref: '#/components/schemas/MemberInfo'
          description: The archive's files, folder by folder.
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/Warning'
          description: The warnings of the members, each after the member's path.
        notes:
          type: array
          items:
            type: string
          description: What was not checked against a model.
    BakedDocument:
      type: object
      description: |-
        A model's vertices in every frame of every clip. The `base`, `frames`, `face` and `v` arrays with a capital are
        the legacy arrays, which repeat the others.
      required:
      - frames
      - faces
      - vcol
      - fps
      - animationClips
      - qscale
      - parts
      properties:
        frames:
          type: array
          items:
            $ref: '#/components/schemas/BakedFrame'
        faces:
          $ref: '#/components/schemas/Faces'
        vcol:
          $ref: '#/components/schemas/Colors'
        fcol:
          oneOf:
          - $ref: '#/components/schemas/Colors'
            description: The colour of each face, with `face_colors`.
          - type: 'null'
        uv:
          oneOf:
          - $ref: '#/components/schemas/Uvs'
            description: The texture coordinates of each vertex, with `uvs`.
          - type: 'null'
        baseX:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
        baseY:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
        baseZ:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
        framesX:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type: integer
              format: int32
        framesY:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type: integer
              format: int32
        framesZ:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type: integer
              format: int32
        faceA:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
            minimum: 0
        faceB:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
            minimum: 0
        faceC:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
            minimum: 0
        vR:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
            minimum: 0
        vG:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
            minimum: 0
        vB:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
            minimum: 0
        fps:
          type: number
          format: double
        animationClips:
          type: array
          items:
            $ref: '#/components/schemas/ClipEntry'
        qscale:
          type: number
          format: float
          description: Output units per glTF unit.
        rootMotion:
          oneOf:
          - $ref: '#/components/schemas/RootMotion'
            description: The travel that `root_motion` took out of the frames.
          - type: 'null'
        skin:
          oneOf:
          - $ref: '#/components/schemas/Skin'
            description: The joints and weights, if a baked part is skinned.
          - type: 'null'
        sockets:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Socket'
          description: The nodes that `socket` chose.
        parts:
          type: array
          items:
            $ref: '#/components/schemas/PartEntry'
        warnings:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Warning'
          description: The bake's warnings, if there are any.
    BakedFrame:
      type: object
      description: One frame, with a number for each vertex in each array. The normals, of length 127, come with `normals`.
      required:
      - vx
      - vy
      - vz
      properties:
        vx:
          type: array
          items:
            type: integer
            format: int32
        vy:
          type: array
          items:
            type: integer
            format: int32
        vz:
          type: array
          items:
            type: integer
            format: int32
        nx:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
        ny:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
        nz:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
    Binary:
      type: string
      format: binary
      description: A file's bytes.
    BindLocal:
      type: object
      description: A transform, relative to the parent node.
      required:
      - translation
      - rotation
      - scale
      properties:
        translation:
          type: array
          items:
            type: number
            format: float
          description: The translation, in glTF units.
        rotation:
          type: array
          items:
            type: number
            format: float
          description: The rotation, as a quaternion in the order w, x, y, z.
        scale:
          type: array
          items:
            type: number
            format: float
          description: The scale along each axis.
    BoneMatch:
      type: object
      description: A node of a file of clips, and the model's node that it drives.
      required:
      - from
      - to
      - by
      properties:
        from:
          type: string
          description: Its name in the file of clips.
        to:
          type: string
          description: Its name in the model.
        by:
          $ref: '#/components/schemas/MatchedBy'
          description: How the two were matched.
    BoundsEntry:
      type: object
      description: 'With `bounds`: a clip''s exact bounding box.'
      required:
      - min
      - max
      properties:
        min:
          type: array
          items:
            type: integer
            format: int32
        max:
          type: array
          items:
            type: integer
            format: int32
    BtkInfo:
      type: object
      description: A texture animation.
      required:
      - name
      - isJson
      - loopMode
      - angleScale
      - duration
      - maya
      - animations
      - expectedBytes
      - warnings
      properties:
        name:
          type: string
          description: The file's name.
        isJson:
          type: boolean
          description: Whether the file is the JSON form.
        loopMode:
          type: integer
          format: int32
          description: 0 plays once, 1 once and rewinds, 2 repeats, 3 goes there and back, 4 does so for ever.
          minimum: 0
        angleScale:
          type: integer
          format: int32
          description: Angles reach ±180 × 2ⁿ degrees.
        duration:
          type: integer
          format: int32
          description: The duration, in frames.
          minimum: 0
        maya:
          type: boolean
          description: Whether the BTK uses Maya's UV matrix.
        animations:
          type: array
          items:
            $ref: '#/components/schemas/AnimationInfo'
          description: An animation for each texture matrix that moves.
        expectedBytes:
          type: integer
          format: int64
          description: The size of the file's other form.
          minimum: 0
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/Warning'
          description: What a conversion would warn of.
        notes:
          type: array
          items:
            type: string
          description: What was not checked against a model.
    BtkResult:
      anyOf:
      - $ref: '#/components/schemas/BtkJson'
      - $ref: '#/components/schemas/BrkJson'
      - $ref: '#/components/schemas/BpkJson'
      - $ref: '#/components/schemas/BtpJson'
      - $ref: '#/components/schemas/BvaJson'
      - $ref: '#/components/schemas/BckJson'
      - $ref: '#/components/schemas/SampledFrames'
      - $ref: '#/components/schemas/OtherSampledFrames'
    ClipEntry:
      type: object
      description: A clip, and where its frames are.
      required:
      - name
      - startFrame
      - endFrame
      - frameCount
      - durationSeconds
      - fps
      properties:
        name:
          type: string
          description: The clip's name, or `clip_N`.
        startFrame:
          type: integer
          description: The clip's first frame.
          minimum: 0
        endFrame:
          type: integer
          description: The clip's last frame, inclusive.
          minimum: 0
        frameCount:
          type: integer
          description: How many frames the clip has.
          minimum: 0
        durationSeconds:
          type: number
          format: float
          description: How long the clip lasts.
        fps:
          type: number
          format: double
          description: The frames a second at which to play the clip.
        loop:
          type: boolean
          description: Whether the clip's first frame follows its last.
        bounds:
          oneOf:
          - $ref: '#/components/schemas/BoundsEntry'
          - type: 'null'
    ClipFileInfo:
      type: object
      description: A file whose clips are added to the model's.
      required:
      - name
      - clips
      - retargeted
      - bones
      - unmatched
      properties:
        name:
          type: string
          description: The file's name.
        clips:
          type: array
          items:
            type: string
          description: The names of its clips that are baked.
        retargeted:
          type: boolean
          description: Whether its rig is another than the model's.
        bones:
          type: array
          items:
            $ref: '#/components/schemas/BoneMatch'
          description: Its nodes that have a match in the model.
        unmatched:
          type: array
          items:
            type: string
          description: Its nodes that move, and have none.
    ClipInfo:
      type: object
      description: A clip that moves nodes.
      required:
      - index
      - name
      - pattern
      - durationSeconds
      - firstKeySeconds
      - frames
      - keyRate
      - loops
      properties:
        index:
          type: integer
          description: The clip's index in the file.
          minimum: 0
        name:
          type: string
          description: The clip's name, or `clip_N`.
        pattern:
          type: string
          description: A pattern that matches this clip alone.
        durationSeconds:
          type: number
          format: float
          description: How long the clip lasts.
        firstKeySeconds:
          type: number
          format: float
          description: The time of the clip's first key. If that is late, `trim` starts the clip there.
        frames:
          type: integer
          description: How many frames the clip would get.
          minimum: 0
        keyRate:
          type: number
          format: float
          description: 'Keys a second on the clip''s densest track: the most `fps` that adds detail.'
        loops:
          type: boolean
          description: Whether the clip's last pose meets its first, so that it suits `loop`.
    Colors:
      type: object
      description: Colour channels, from 0 to 255.
      required:
      - r
      - g
      - b
      properties:
        r:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
        g:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
        b:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
        a:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
            minimum: 0
          description: Alpha, if a material is not opaque.
    Faces:
      type: object
      description: The vertices of each triangle, anticlockwise from the front.
      required:
      - a
      - b
      - c
      properties:
        a:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
        b:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
        c:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
    Inspection:
      oneOf:
      - allOf:
        - $ref: '#/components/schemas/ModelInfo'
          description: A glTF model.
        - type: object
          required:
          - kind
          properties:
            kind:
              type: string
              enum:
              - model
        description: A glTF model.
      - allOf:
        - $ref: '#/components/schemas/BtkInfo'
          description: A BTK or its JSON.
        - type: object
          required:
          - kind
          properties:
            kind:
              type: string
              enum:
              - btk
        description: A BTK or its JSON.
      - allOf:
        - $ref: '#/components/schemas/J3dAnimationInfo'
          description: A J3D animation of another type, or its JSON.
        - type: object
          required:
          - kind
          properties:
            kind:
              type: string
              enum:
              - animation
        description: A J3D animation of another type, or its JSON.
      - allOf:
        - $ref: '#/components/schemas/J3dModelInfo'
          description: A BMD, BDL or BMT.
        - type: object
          required:
          - kind
          properties:
            kind:
              type: string
              enum:
              - j3d_model
        description: A BMD, BDL or BMT.
      - allOf:
        - $ref: '#/components/schemas/ArchiveInfo'
          description: A RARC archive.
        - type: object
          required:
          - kind
          properties:
            kind:
              type: string
              enum:
              - archive
        description: A RARC archive.
      description: What a file holds.
    J3dAnimationInfo:
      type: object
      description: A BRK, BPK, BTP, BVA or BCK.
      required:
      - name
      - type
      - isJson
      - loopMode
      - duration
      - records
      - expectedBytes
      - warnings
      properties:
        name:
          type: string
          description: The file's name.
        type:
          $ref: '#/components/schemas/AnimationType'
          description: The type of the animation.
        isJson:
          type: boolean
          description: Whether the file is the JSON form.
        loopMode:
          type: integer
          format: int32
          description: 0 plays once, 1 once and rewinds, 2 repeats, 3 goes there and back, 4 does so for ever.
          minimum: 0
        duration:
          type: integer
          format: int32
          description: The duration, in frames.
          minimum: 0
        records:
          type: array
          items:
            $ref: '#/components/schemas/RecordInfo'
          description: A record for each colour, texture slot, shape or joint that the animation drives.
        expectedBytes:
          type: integer
          format: int64
          description: The size of the file's other form.
          minimum: 0
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/Warning'
          description: What a conversion would warn of.
        notes:
          type: array
          items:
            type: string
          description: What was not checked against a model.
    J3dModelInfo:
      type: object
      description: A BMD, BDL or BMT.
      required:
      - name
      - materials
      - textures
      - joints
      - shapes
      properties:
        name:
          type: string
          description: The file's name.
        materials:
          type: array
          items:
            $ref: '#/components/schemas/MaterialInfo'
          description: The materials, in the order of their indices.
        textures:
          type: array
          items:
            $ref: '#/components/schemas/TextureInfo'
          description: The textures, in the order of their indices, which a BTP uses.
        joints:
          type: array
          items:
            type: string
          description: The names of the joints, in the order that a BCK has.
        shapes:
          type: integer
          description: How many shapes a BVA must have.
          minimum: 0
    JointEntry:
      type: object
      description: A joint of a skin, or the one that stands for an unskinned node.
      required:
      - index
      - node
      - name
      - parent
      - inverseBindMatrix
      - bindLocal
      properties:
        index:
          type: integer
          description: The joint's place in the list of joints.
          minimum: 0
        node:
          type: integer
          description: The index of the joint's node in the file.
          minimum: 0
        name:
          type: string
          description: The name of the joint's node, or `joint_N`.
        parent:
          type: integer
          format: int64
          description: The joint of its direct parent node, or -1.
        inverseBindMatrix:
          type: array
          items:
            type: number
            format: float
          description: The inverse bind matrix, row by row.
        bindLocal:
          $ref: '#/components/schemas/BindLocal'
          description: The transform of the joint's node at rest.
    JointInfo:
      type: object
      description: A node that is a joint of a skin.
      required:
      - index
      - name
      - pattern
      properties:
        index:
          type: integer
          description: The index of the joint's node in the file.
          minimum: 0
        name:
          type: string
          description: The joint's name, or `node_N`.
        pattern:
          type: string
          description: A pattern that matches this joint alone.
        parent:
          type:
          - integer
          - 'null'
          description: The index of the joint's parent node, if that is a joint too.
          minimum: 0
    MatchedBy:
      type: string
      description: How two nodes were matched.
      enum:
      - bone_map
      - name
      - similar_name
      - role
    MaterialInfo:
      type: object
      description: A material of a J3D model.
      required:
      - name
      - matrixSlots
      properties:
        name:
          type: string
          description: The name by which animations find the material.
        matrixSlots:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
          description: The slots that have a texture matrix for a BTK to move.
    MemberInfo:
      type: object
      description: A file in an archive.
      required:
      - path
      - bytes
      - warnings
      properties:
        path:
          type: string
          description: The member's path, without the name of the root folder.
        bytes:
          type: integer
          description: The member's size as it is stored.
          minimum: 0
        type:
          type: string
          description: 'The member''s type, by its content: a type of animation, `bmd`, `bdl`, `bmt` or `rarc`.'
        jsonPath:
          type: string
          description: For an animation, the path at which `unpack` writes its JSON.
        summary:
          type: string
          description: For an animation, what it holds in a few words.
        model:
          type: string
          description: For an animation, the model that it was checked against.
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/Warning'
          description: What a game would play wrongly.
    ModelInfo:
      type: object
      description: A model, as the options would bake it.
      required:
      - name
      - scenes
      - nodes
      - joints
      - clips
      - clipFiles
      - size
      - qscale
      - vertices
      - faces
      - frames
      - expectedBytes
      - warnings
      properties:
        name:
          type: string
          description: The file's name.
        scenes:
          type: array
          items:
            type: string
          description: The names of the model's scenes.
        scene:
          type:
          - integer
          - 'null'
          description: The index of the scene that is described, if the model has scenes.
          minimum: 0
        nodes:
          type: array
          items:
            $ref: '#/components/schemas/NodeInfo'
          description: The nodes whose meshes are baked.
        joints:
          type: array
          items:
            $ref: '#/components/schemas/JointInfo'
          description: The joints of the model's skins, to which `socket` can attach things.
        clips:
          type: array
          items:
            $ref: '#/components/schemas/ClipInfo'
          description: The clips that are baked.
        clipFiles:
          type: array
          items:
            $ref: '#/components/schemas/ClipFileInfo'
          description: The files that added clips come from, and how their bones match.
        size:
          type: array
          items:
            type: number
            format: float
          description: 'The extents along X, Y and Z, in glTF units: at rest, or grown if the model is collapsed at rest.'
        qscale:
          type: number
          format: float
          description: Output units per glTF unit.
        vertices:
          type: integer
          description: The number of vertices in all parts together.
          minimum: 0
        faces:
          type: integer
          description: The number of faces in all parts. Faces that a texture makes clear are counted, unless `max_faces` is given.
          minimum: 0
        simplificationError:
          type: number
          format: float
          description: If `max_faces` simplified the model, how far its surface moved at most, as a part of its height.
        frames:
          type: integer
          description: The number of frames in all clips together.
          minimum: 0
        expectedBytes:
          type: integer
          format: int64
          description: About how large the output would be, before any compression.
          minimum: 0
        warnings:
          type: array
          items:
            $ref: '#/components/schemas/Warning'
          description: What a bake would warn of, and what else may be a surprise. Textures are checked as far as their headers.
    ModelPreview:
      type: object
      description: A model as the options bake it, with the frames of one clip.
      required:
      - choices
      - outputName
      - faces
      - colors
      - hasFaceColors
      - parts
      - fps
      - frameCount
      - stride
      - frames
      properties:
        choices:
          $ref: '#/components/schemas/ModelInfo'
          description: The model with all its clips and nodes, to choose from.
        outputName:
          type: string
          description: The name that `/bake` gives its result.
        faces:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
          description: Three vertex indices for each face.
        colors:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
          description: Red, green, blue and alpha for each vertex, or with `face_colors` for each face.
        hasFaceColors:
          type: boolean
        parts:
          type: array
          items:
            $ref: '#/components/schemas/PartEntry'
        fps:
          type: number
          format: float
          description: The clip's frames a second.
        frameCount:
          type: integer
          description: The number of frames in the whole clip.
          minimum: 0
        stride:
          type: integer
          description: The step, in frames of the clip, from one entry of `frames` to the next.
          minimum: 0
        frames:
          type: array
          items:
            type: array
            items:
              type: integer
              format: int32
          description: For each frame, the X, Y and Z of each vertex.
    NodeInfo:
      type: object
      description: A node with a mesh.
      required:
      - index
      - name
      - pattern
      - vertices
      - faces
      - skinned
      - morphs
      properties:
        index:
          type: integer
          description: The node's index in the file.
          minimum: 0
        name:
          type: string
          description: The node's name, or `node_N`.
        pattern:
          type: string
          description: A pattern that matches this node alone.
        under:
          type:
          - integer
          - 'null'
          description: The nearest listed node that this one lies under. Choosing or excluding that node takes this one too.
          minimum: 0
        vertices:
          type: integer
          description: The number of vertices in all the node's primitives and instances.
          minimum: 0
        faces:
          type: integer
          description: The number of faces in all the node's primitives and instances.
          minimum: 0
        skinned:
          type: boolean
          description: Whether a skin moves the node's mesh.
        morphs:
          type: integer
          description: How many morph targets the node's mesh has.
          minimum: 0
    OtherSampledFrames:
      type: object
      description: A BRK, BPK, BTP, BVA or BCK, shaped like its JSON, with a number for each frame in each track.
      required:
      - type
      - format
      properties:
        type:
          $ref: '#/components/schemas/AnimationType'
        format:
          type: string
          enum:
          - frames
    PartEntry:
      type: object
      description: One primitive of one instance of one node.
      required:
      - name
      - node
      - firstVertex
      - vertexCount
      - firstFace
      - faceCount
      - alphaMode
      - doubleSided
      properties:
        name:
          type: string
          description: The name of the part's node, or `node_N`.
        node:
          type: integer
          description: The index of the part's node in the file.
          minimum: 0
        material:
          type:
          - string
          - 'null'
          description: The name of the part's material.
        firstVertex:
          type: integer
          description: Where the part's vertices start.
          minimum: 0
        vertexCount:
          type: integer
          description: How many vertices the part has.
          minimum: 0
        firstFace:
          type: integer
          description: Where the part's faces start.
          minimum: 0
        faceCount:
          type: integer
          description: How many faces the part has.
          minimum: 0
        alphaMode:
          $ref: '#/components/schemas/AlphaMode'
          description: How the part's alpha is meant.
        doubleSided:
          type: boolean
          description: Whether the part's faces are seen from behind too.
    Preview:
      type: object
      description: A file's description, and the part of it that is shown.
      required:
      - inspection
      properties:
        inspection:
          $ref: '#/components/schemas/Inspection'
          description: The file's description, as `/inspect` gives it.
        json:
          type: string
          description: The JSON of an animation that is not JSON itself, or of the archive's animation that is shown.
        model:
          $ref: '#/components/schemas/ModelPreview'
    Problem:
      allOf:
      - $ref: '#/components/schemas/Subject'
      - type: object
        required:
        - title
        - status
        - code
        - detail
        properties:
          title:
            type: string
            description: The status's usual name.
          status:
            type: integer
            format: int32
            minimum: 0
          code:
            type: string
            description: A stable name for the kind of problem.
          detail:
            type: string
            description: The file, the place and the cause, and what to do.
      description: Why a request was refused.
    RecordInfo:
      type: object
      description: One record of an animation.
      required:
      - place
      - keys
      properties:
        place:
          type: string
          description: 'Where the record is in the JSON: `joints[2]`.'
        material:
          type: string
          description: The material that the record drives, unless it drives a joint or a shape.
        keys:
          type: object
          description: The number of keys on each track that has more than one.
          additionalProperties:
            type: integer
            minimum: 0
          propertyNames:
            type: string
    RootMotion:
      type: object
      description: The root's travel, with a number for each frame in each array, in output units.
      required:
      - x
      - y
      - z
      properties:
        x:
          type: array
          items:
            type: integer
            format: int32
        y:
          type: array
          items:
            type: integer
            format: int32
        z:
          type: array
          items:
            type: integer
            format: int32
    SampledFrames:
      type: object
      description: A texture animation, sampled at every frame from 0 to `duration`.
      required:
      - loop_mode
      - duration
      - animations
      properties:
        loop_mode:
          type: integer
          minimum: 0
        duration:
          type: integer
          minimum: 0
        animations:
          type: array
          items:
            type: object
            required:
            - material_name
            - material_texture_index
            - scale_u
            - scale_v
            - rotation_w
            - translation_u
            - translation_v
            - matrices
            properties:
              material_name:
                type: string
              material_texture_index:
                type: integer
                minimum: 0
              scale_u:
                type: array
                items:
                  type: number
                  format: double
              scale_v:
                type: array
                items:
                  type: number
                  format: double
              rotation_w:
                type: array
                items:
                  type: number
                  format: double
                description: In degrees, from -180 up to 180.
              translation_u:
                type: array
                items:
                  type: number
                  format: double
              translation_v:
                type: array
                items:
                  type: number
                  format: double
              matrices:
                type: array
                items:
                  type: array
                  items:
                    type: number
                    format: double
                description: The 2 × 3 UV matrix of each frame, row by row.
    Skin:
      type: object
      required:
      - joints
      - jointNodes
      - jointMatrices
      - weights
      - bindPositions
      properties:
        joints:
          type: array
          items:
            $ref: '#/components/schemas/JointEntry'
        jointNodes:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
        jointMatrices:
          type: array
          items:
            type: array
            items:
              type: array
              items:
                type: number
                format: float
          description: 'The matrix of each joint in each frame: 16 numbers, row by row.'
        weights:
          $ref: '#/components/schemas/Weights'
        bindPositions:
          type: array
          items:
            type: array
            items:
              type: number
              format: float
          description: Each vertex's position before skinning, in glTF units.
    Socket:
      type: object
      description: A node that things can be attached to.
      required:
      - name
      - node
      - matrices
      properties:
        name:
          type: string
        node:
          type: integer
          format: int32
          minimum: 0
        matrices:
          type: array
          items:
            type: array
            items:
              type: number
              format: float
          description: 'The node''s world matrix in each frame: 16 numbers, row by row, in glTF units.'
    Subject:
      type: object
      description: What a problem is about, for a program that wants to point at it. Each field is there only if it is known.
      properties:
        option:
          type: string
          description: The option that is wrong.
        file:
          type: string
          description: The name of the file.
        line:
          type: integer
          description: The line in the file's JSON, from 1.
          minimum: 0
        column:
          type: integer
          description: The column in the file's JSON, in characters, from 1.
          minimum: 0
    TextureInfo:
      type: object
      description: A texture of a J3D model.
      required:
      - name
      - width
      - height
      properties:
        name:
          type: string
          description: The texture's name, which several textures may share.
        width:
          type: integer
          format: int32
          description: The width, in pixels.
          minimum: 0
        height:
          type: integer
          format: int32
          description: The height, in pixels.
          minimum: 0
    Uvs:
      type: object
      required:
      - u
      - v
      properties:
        u:
          type: array
          items:
            type: number
            format: float
        v:
          type: array
          items:
            type: number
            format: float
    Warning:
      type: object
      description: Something in the input that was skipped, guessed, or will not play as it looks.
      required:
      - code
      - message
      properties:
        code:
          type: string
          description: A stable name for the kind of warning.
        message:
          type: string
          description: The place and the cause.
    Weights:
      type: object
      description: The four joints that move each vertex, and their weights, the strongest first.
      required:
      - joints
      - weights
      properties:
        joints:
          type: array
          items:
            type: array
            items:
              type: integer
              format: int32
              minimum: 0
        weights:
          type: array
          items:
            type: array
            items:
              type: number
              format: float
    BtkJson:
      $schema: https://json-schema.org/draft/2020-12/schema
      properties:
        $schema:
          description: Where an editor finds this schema.
          type:
          - string
          - 'null'
        angle_scale:
          description: Angles reach ±180 × 2^n degrees. Games know 0 to 15. The default is the smallest from 1 up that fits.
          maximum: 127
          minimum: -128
          type:
          - integer
          - 'null'
        animations:
          description: One for each texture matrix that moves.
          items:
            properties:
              center:
                description: What the texture turns and scales about. The default is 0.5 each.
                items:
                  type: number
                maxItems: 3
                minItems: 3
                type:
                - array
                - 'null'
              material_id:
                description: The material's index in its model, if not this record's position.
                maximum: 65535
                minimum: 0
                type:
                - integer
                - 'null'
              material_name:
                description: Its name in the model, exactly.
                type: string
              material_name_bytes:
                description: The stored name, where Shift-JIS would not give it back.
                pattern: ^([0-9a-fA-F]{2})*$
                type:
                - string
                - 'null'
              material_texture_index:
                description: Which of the material's texture matrices, from 0 to 7. The default is 0.
                maximum: 255
                minimum: 0
                type:
                - integer
                - 'null'
              rotation_u:
                description: Stored, but not played. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              rotation_v:
                description: Stored, but not played. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              rotation_w:
                description: The turn about `center`, in degrees, at whole frames. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              scale_u:
                description: How often the texture repeats along U. The default is 1.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              scale_v:
                description: How often the texture repeats along V. The default is 1.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              scale_w:
                description: Stored, but not played. The default is 1.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              single_tangent:
                description: The tracks that are stored with one tangent a key.
                items:
                  type: string
                type:
                - array
                - 'null'
              translation_u:
                description: The scroll along U. 1 is one width of the texture. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              translation_v:
                description: The scroll along V. 1 is one height of the texture. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              translation_w:
                description: Stored, but not played. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
            required:
            - material_name
            type: object
          type: array
        duration:
          description: The length in frames. Games know up to 32767.
          maximum: 65535
          minimum: 0
          type: integer
        layout:
          description: '"nintendo" shares values and ends the file as Nintendo''s exporter does. It changes no meaning.'
          enum:
          - nintendo
          - null
          type:
          - string
          - 'null'
        loop_mode:
          description: 0 plays once, 1 once and rewinds, 2 repeats (the default), 3 goes there and back, 4 does so for ever.
          maximum: 255
          minimum: 0
          type:
          - integer
          - 'null'
        padding:
          description: The leftover bytes after Nintendo's end marker, in hexadecimal.
          pattern: ^([0-9a-fA-F]{2})*$
          type:
          - string
          - 'null'
        post_animations:
          description: The post-matrix set, which games load but do not play.
          items:
            properties:
              center:
                description: What the texture turns and scales about. The default is 0.5 each.
                items:
                  type: number
                maxItems: 3
                minItems: 3
                type:
                - array
                - 'null'
              material_id:
                description: The material's index in its model, if not this record's position.
                maximum: 65535
                minimum: 0
                type:
                - integer
                - 'null'
              material_name:
                description: Its name in the model, exactly.
                type: string
              material_name_bytes:
                description: The stored name, where Shift-JIS would not give it back.
                pattern: ^([0-9a-fA-F]{2})*$
                type:
                - string
                - 'null'
              material_texture_index:
                description: Which of the material's texture matrices, from 0 to 7. The default is 0.
                maximum: 255
                minimum: 0
                type:
                - integer
                - 'null'
              rotation_u:
                description: Stored, but not played. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              rotation_v:
                description: Stored, but not played. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              rotation_w:
                description: The turn about `center`, in degrees, at whole frames. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              scale_u:
                description: How often the texture repeats along U. The default is 1.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              scale_v:
                description: How often the texture repeats along V. The default is 1.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              scale_w:
                description: Stored, but not played. The default is 1.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              single_tangent:
                description: The tracks that are stored with one tangent a key.
                items:
                  type: string
                type:
                - array
                - 'null'
              translation_u:
                description: The scroll along U. 1 is one width of the texture. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              translation_v:
                description: The scroll along V. 1 is one height of the texture. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
              translation_w:
                description: Stored, but not played. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
                - 'null'
            required:
            - material_name
            type: object
          type:
          - array
          - 'null'
        type:
          description: 'It may be left out: JSON without a type is a BTK''s.'
          type:
          - string
          - 'null'
        unknown:
          description: 'The matrix mode, in hexadecimal: "0x1" selects Maya''s matrix, and anything else the basic one.'
          pattern: ^(0[xX])?[0-9a-fA-F]{1,8}$
          type:
          - string
          - integer
          - 'null'
      required:
      - duration
      - animations
      title: BTK texture animation
      type: object
    BrkJson:
      $schema: https://json-schema.org/draft/2020-12/schema
      anyOf:
      - required:
        - register_colors
      - required:
        - constant_colors
      properties:
        $schema:
          description: Where an editor finds this schema.
          type: string
        constant_colors:
          description: One for each constant (konst) colour that changes.
          items:
            properties:
              alpha:
                description: A whole number from 0 to 255. The default is 255.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              blue:
                description: A whole number from 0 to 255. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              color_index:
                description: Which of the material's, from 0 to 3. The default is 0.
                maximum: 255
                minimum: 0
                type: integer
              green:
                description: A whole number from 0 to 255. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              material_id:
                description: The material's index in its model, if not this record's position.
                maximum: 65535
                minimum: 0
                type: integer
              material_name:
                description: Its name in the model, exactly.
                type: string
              material_name_bytes:
                description: The stored name, where Shift-JIS would not give it back.
                pattern: ^([0-9a-fA-F]{2})*$
                type: string
              red:
                description: A whole number from 0 to 255. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
            required:
            - material_name
            type: object
          type: array
        duration:
          description: The length in frames. Games know up to 32767.
          maximum: 65535
          minimum: 0
          type: integer
        layout:
          description: What only keeps the original's bytes. It can be deleted.
          type: object
        loop_mode:
          description: 0 plays once, 1 once and rewinds, 2 repeats (the default), 3 goes there and back, 4 does so for ever.
          maximum: 255
          minimum: 0
          type: integer
        register_colors:
          description: One for each colour register that changes.
          items:
            properties:
              alpha:
                description: A whole number; 255 is full, and games play -1024 to 1023. The default is 255.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              blue:
                description: A whole number; 255 is full, and games play -1024 to 1023. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              color_index:
                description: Which of the material's, from 0 to 2. The default is 0.
                maximum: 255
                minimum: 0
                type: integer
              green:
                description: A whole number; 255 is full, and games play -1024 to 1023. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              material_id:
                description: The material's index in its model, if not this record's position.
                maximum: 65535
                minimum: 0
                type: integer
              material_name:
                description: Its name in the model, exactly.
                type: string
              material_name_bytes:
                description: The stored name, where Shift-JIS would not give it back.
                pattern: ^([0-9a-fA-F]{2})*$
                type: string
              red:
                description: A whole number; 255 is full, and games play -1024 to 1023. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
            required:
            - material_name
            type: object
          type: array
        type:
          const: brk
      required:
      - type
      - duration
      title: BRK colour animation
      type: object
    BpkJson:
      $schema: https://json-schema.org/draft/2020-12/schema
      anyOf:
      - required:
        - material_colors
      properties:
        $schema:
          description: Where an editor finds this schema.
          type: string
        duration:
          description: The length in frames. Games know up to 32767.
          maximum: 65535
          minimum: 0
          type: integer
        layout:
          description: What only keeps the original's bytes. It can be deleted.
          type: object
        loop_mode:
          description: 0 plays once, 1 once and rewinds, 2 repeats (the default), 3 goes there and back, 4 does so for ever.
          maximum: 255
          minimum: 0
          type: integer
        material_colors:
          description: One for each material whose own colour changes.
          items:
            properties:
              alpha:
                description: A whole number from 0 to 255. The default is 255.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              blue:
                description: A whole number from 0 to 255. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              green:
                description: A whole number from 0 to 255. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              material_id:
                description: The material's index in its model, if not this record's position.
                maximum: 65535
                minimum: 0
                type: integer
              material_name:
                description: Its name in the model, exactly.
                type: string
              material_name_bytes:
                description: The stored name, where Shift-JIS would not give it back.
                pattern: ^([0-9a-fA-F]{2})*$
                type: string
              red:
                description: A whole number from 0 to 255. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
            required:
            - material_name
            type: object
          type: array
        type:
          const: bpk
      required:
      - type
      - duration
      title: BPK material colour animation
      type: object
    BtpJson:
      $schema: https://json-schema.org/draft/2020-12/schema
      anyOf:
      - required:
        - texture_swaps
      properties:
        $schema:
          description: Where an editor finds this schema.
          type: string
        duration:
          description: The length in frames. Games know up to 32767.
          maximum: 65535
          minimum: 0
          type: integer
        layout:
          description: What only keeps the original's bytes. It can be deleted.
          type: object
        loop_mode:
          description: 0 plays once, 1 once and rewinds, 2 repeats (the default), 3 goes there and back, 4 does so for ever.
          maximum: 255
          minimum: 0
          type: integer
        texture_swaps:
          description: One for each texture slot whose texture changes.
          items:
            properties:
              material_id:
                description: The material's index in its model, if not this record's position.
                maximum: 65535
                minimum: 0
                type: integer
              material_name:
                description: Its name in the model, exactly.
                type: string
              material_name_bytes:
                description: The stored name, where Shift-JIS would not give it back.
                pattern: ^([0-9a-fA-F]{2})*$
                type: string
              texture_index:
                description: The index of one of the model's textures. It holds until the next key.
                items:
                  description: '[frame, value], which holds until the next key'
                  items:
                    type:
                    - integer
                    - boolean
                  maxItems: 2
                  minItems: 2
                  type: array
                type:
                - integer
                - boolean
                - array
              texture_slot:
                description: Which of the material's, from 0 to 7. The default is 0.
                maximum: 255
                minimum: 0
                type: integer
            required:
            - material_name
            - texture_index
            type: object
          type: array
        type:
          const: btp
      required:
      - type
      - duration
      title: BTP texture swap animation
      type: object
    BvaJson:
      $schema: https://json-schema.org/draft/2020-12/schema
      anyOf:
      - required:
        - shapes
      properties:
        $schema:
          description: Where an editor finds this schema.
          type: string
        duration:
          description: The length in frames. Games know up to 32767.
          maximum: 65535
          minimum: 0
          type: integer
        layout:
          description: What only keeps the original's bytes. It can be deleted.
          type: object
        loop_mode:
          description: 0 plays once, 1 once and rewinds, 2 repeats (the default), 3 goes there and back, 4 does so for ever.
          maximum: 255
          minimum: 0
          type: integer
        shapes:
          description: One for each of the model's shapes, in their order.
          items:
            properties:
              index:
                description: This record's position in the list, for finding it.
                maximum: 65535
                minimum: 0
                type: integer
              visible:
                description: 0 hides the shape, and 1 shows it. It holds until the next key. The default is 1.
                items:
                  description: '[frame, value], which holds until the next key'
                  items:
                    type:
                    - integer
                    - boolean
                  maxItems: 2
                  minItems: 2
                  type: array
                type:
                - integer
                - boolean
                - array
            required: []
            type: object
          type: array
        type:
          const: bva
      required:
      - type
      - duration
      title: BVA visibility animation
      type: object
    BckJson:
      $schema: https://json-schema.org/draft/2020-12/schema
      anyOf:
      - required:
        - joints
      properties:
        $schema:
          description: Where an editor finds this schema.
          type: string
        angle_scale:
          description: Angles reach ±180 × 2^n degrees. Games know 0 to 15. The default is the smallest that fits.
          maximum: 127
          minimum: -128
          type: integer
        duration:
          description: The length in frames. Games know up to 32767.
          maximum: 65535
          minimum: 0
          type: integer
        joints:
          description: One for each of the model's joints, in their order. Its tracks replace the joint's rest pose.
          items:
            properties:
              index:
                description: This record's position in the list, for finding it.
                maximum: 65535
                minimum: 0
                type: integer
              rotation_x:
                description: The turn about this axis, in degrees, at whole frames. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              rotation_y:
                description: The turn about this axis, in degrees, at whole frames. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              rotation_z:
                description: The turn about this axis, in degrees, at whole frames. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              scale_x:
                description: The scale along this axis. The default is 1.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              scale_y:
                description: The scale along this axis. The default is 1.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              scale_z:
                description: The scale along this axis. The default is 1.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              translation_x:
                description: The position along this axis, relative to the parent joint. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              translation_y:
                description: The position along this axis, relative to the parent joint. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
              translation_z:
                description: The position along this axis, relative to the parent joint. The default is 0.
                items:
                  description: '[frame, value] for straight lines, [frame, value, tangent], or [frame, value, tangent in, tangent out]'
                  items:
                    type: number
                  maxItems: 4
                  minItems: 2
                  type: array
                type:
                - number
                - array
            required: []
            type: object
          type: array
        layout:
          description: What only keeps the original's bytes. It can be deleted.
          type: object
        loop_mode:
          description: 0 plays once, 1 once and rewinds, 2 repeats (the default), 3 goes there and back, 4 does so for ever.
          maximum: 255
          minimum: 0
          type: integer
        sound:
          description: The sounds that the animation starts, as they are stored, in hexadecimal.
          pattern: ^([0-9a-fA-F]{2})*$
          type: string
        type:
          const: bck
      required:
      - type
      - duration
      title: BCK joint animation
      type: object
  securitySchemes:
    token:
      type: http
      scheme: bearer
tags:
- name: convert
  description: Send one model, animation or archive. Each option may also be a field of the form.
- name: operate
  description: For balancers and monitoring.
