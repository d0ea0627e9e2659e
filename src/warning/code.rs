//! The kinds of warning.

/// Declares the enum and its names together, so that neither can lack an entry.
macro_rules! warning_codes {
    ($($(#[$meaning:meta])+ $variant:ident = $name:literal,)+) => {
        /// What kind of [`Warning`](crate::Warning) something is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum WarningCode {
            $($(#[$meaning])+ $variant,)+
        }

        impl WarningCode {
            /// The stable name that documents, reports and HTTP headers carry.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

warning_codes! {
    // Of a model.

    /// A clip moves no node, and is left out.
    EmptyClip = "empty_clip",
    /// A texture is missing or cannot be decoded, and counts as white.
    TextureUnusable = "texture_unusable",
    /// A primitive has a texture but no coordinates for it, and shows the texel at (0, 0).
    TextureWithoutUvs = "texture_without_uvs",
    /// A skinned vertex has no weight, and follows the joint in its first slot.
    UnweightedVertices = "unweighted_vertices",
    /// The file says that it needs a glTF after 2.0.
    LaterVersion = "later_version",
    /// A channel moves a property that glTF does not have, and is skipped.
    UnknownPath = "unknown_path",
    /// A skinned mesh with instances is baked once.
    SkinnedInstances = "skinned_instances",
    /// A channel cannot be read, but moves no vertex, and is skipped.
    ChannelSkipped = "channel_skipped",
    /// A vertex that no face uses is not finite, and is put at the origin of its mesh.
    UnusedVertexNotFinite = "unused_vertex_not_finite",
    /// A clip mirrors a node, which a fixed list of faces cannot follow.
    AnimatedMirror = "animated_mirror",
    /// A VRM has node constraints, which are not baked.
    NodeConstraints = "node_constraints",
    /// A VRM has spring bones, which are not baked.
    SpringBones = "spring_bones",
    /// A `vat` mesh keeps the model's own vertex colours, which Godot's OpenVAT plugin misreads.
    VertexColors = "vertex_colors",
    /// The mesh of `vat` or `bones` lacks the model's tangents, which its normal texture was made for.
    TangentsLeftOut = "tangents_left_out",
    /// A material of `vat` or `bones` lacks a property or an extension that would not be valid there.
    MaterialPropertyLeftOut = "material_property_left_out",
    /// A clip from another file moves bones that have no match in the model.
    UnmatchedBones = "unmatched_bones",
    /// A clip stands still until its first key. Only `inspect` gives this.
    LateFirstKey = "late_first_key",
    /// The skin block cannot rebuild the frames. Only `inspect` gives this.
    SkinBlockIncomplete = "skin_block_incomplete",
    /// A morph target changes colours, which is not baked.
    MorphedColor = "morphed_color",
    /// A morph target changes texture coordinates, which is not baked.
    MorphedUv = "morphed_uv",
    /// A clip changes a material, which is not baked.
    AnimatedColor = "animated_color",
    /// A clip moves a texture, which is not baked.
    AnimatedUv = "animated_uv",
    /// A clip shows or hides a node, which is not baked.
    AnimatedVisibility = "animated_visibility",

    // Of a J3D animation.

    /// Games do not know its loop mode.
    LoopMode = "loop_mode",
    /// Games read its duration as negative.
    Duration = "duration",
    /// Games do not know its angle scale.
    AngleScale = "angle_scale",
    /// A key's frame is before that of the key in front of it.
    KeysOutOfOrder = "keys_out_of_order",
    /// Two animations drive one texture matrix, colour or texture.
    SameMaterialAndSlot = "same_material_and_slot",
    /// A slot, or a colour's number, is past the last that a material has.
    Slot = "slot",
    /// A material's name is empty, or has a space at one end.
    MaterialName = "material_name",
    /// Keys move, but the duration is 0.
    ZeroDuration = "zero_duration",
    /// Only tracks that games do not play move.
    UnplayedTracks = "unplayed_tracks",
    /// A track of textures or of visibility has no value.
    EmptyTrack = "empty_track",
    /// A constant colour is outside 0 to 255, and games keep only its low byte.
    ColorRange = "color_range",
    /// The duration at the new speed is no whole number, so the speed is a little different.
    SpeedRounded = "speed_rounded",
    /// The JSON has a field that means nothing.
    UnknownKey = "unknown_key",
    /// glTF has no place for the post-matrix set.
    PostAnimations = "post_animations",
    /// A clip moves a texture that is not the base colour's, which is not converted.
    OtherTexture = "other_texture",
    /// Only Maya's matrix equals the glTF's animation, and some games ignore that mode.
    MayaMatrix = "maya_matrix",

    // Of a J3D animation on its model.

    /// The model has no material of the name.
    MissingMaterial = "missing_material",
    /// The material has no texture matrix in the slot.
    MissingMatrix = "missing_matrix",
    /// The model has no texture of the index.
    TextureIndex = "texture_index",
    /// The model has more or fewer joints.
    JointCount = "joint_count",
    /// The model has more or fewer shapes.
    ShapeCount = "shape_count",

    // Of an archive.

    /// A member should be an animation or a model, but cannot be read as one.
    BrokenMember = "broken_member",
    /// A member is an archive itself, and is not opened.
    NestedArchive = "nested_archive",
    /// Adding a member moves others to new indices in the archive, by which the Zelda games fetch them.
    MovedMembers = "moved_members",
}
