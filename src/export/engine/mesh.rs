//! The mesh of a GLB for an engine: a primitive for each of the model's materials, or one with the baked colours.
//!
//! It has no tangents. A vertex animation texture cannot turn them, and a reader that turns only the normals would
//! light a moving limb by the tangents of its rest pose. Without them, a renderer derives its own from the UVs.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use serde_json::{Value, json};

use crate::bake::Plan;
use crate::gltf::{EmbeddedMaterial, EmbeddedMaterials, GlbWriter, LeftOutProperty};
use crate::model::Model;
use crate::model::color::from_srgb_byte;
use crate::warning::Warnings;
use crate::{Budget, Error, ErrorCode, Result, WarningCode};

/// glTF's mode for a primitive without faces.
const POINTS: u32 = 0;
const WHITE: [f32; 4] = [1.0; 4];
/// About how long the JSON is, and what each primitive adds to it with its material.
const JSON_BYTES: usize = 500;
const PRIMITIVE_JSON_BYTES: usize = 1200;

/// Where the mesh's colours come from.
enum Appearance {
    Materials(EmbeddedMaterials),
    Baked,
}

/// What all the GLBs of one bake share.
pub struct EngineMesh {
    appearance: Appearance,
    /// The number that each of the model's UV sets gets.
    new_uv_set: fn(usize) -> usize,
    primitives: Vec<Primitive>,
}

/// The parts that have one material.
pub struct Primitive {
    /// Its index in the model's file.
    material: Option<usize>,
    parts: Vec<usize>,
}

/// For each vertex of the bake.
pub struct Vertices {
    pub positions: Vec<[f32; 3]>,
    /// Of any length.
    pub normals: Vec<[f32; 3]>,
}

impl Primitive {
    /// The bake's vertices that it has, in its own order.
    pub fn vertices<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = usize> + 'a {
        self.parts.iter().flat_map(|&part| plan.mesh.ranges[part].vertices.clone())
    }

    /// One element for each of its vertices.
    pub fn gather<T>(&self, plan: &Plan, element: impl Fn(usize) -> T) -> Vec<T> {
        self.vertices(plan).map(element).collect()
    }

    fn corners(&self, plan: &Plan) -> Vec<u32> {
        let mut corners = Vec::new();
        let mut first_vertex = 0;
        for ranges in self.parts.iter().map(|&part| &plan.mesh.ranges[part]) {
            let own = plan.mesh.faces[ranges.faces.clone()].as_flattened();
            corners.extend(own.iter().map(|corner| corner - ranges.vertices.start as u32 + first_vertex));
            first_vertex += ranges.vertices.len() as u32;
        }
        corners
    }
}

impl EngineMesh {
    pub fn new(plan: &Plan, materials: bool, new_uv_set: fn(usize) -> usize, budget: &Budget) -> Result<Self> {
        let appearance = match materials {
            true => Appearance::Materials(plan.model.materials.embed(new_uv_set, budget)?),
            false => Appearance::Baked,
        };
        Ok(Self { appearance, new_uv_set, primitives: primitives(plan, materials) })
    }

    /// `extra_bytes` is what the format adds to each vertex. Refuses a bake without vertices.
    pub fn expected_size(plan: &Plan, materials: bool, extra_bytes: usize) -> Result<usize> {
        if plan.mesh.vertex_count() == 0 {
            let cause = "a mesh needs vertices, and there are none; use `format` json or raw";
            return Err(Error::new(ErrorCode::DoesNotFit, cause));
        }
        let mut total = JSON_BYTES + size_of::<[u16; 3]>() * plan.mesh.faces.len();
        for (part, ranges) in plan.mesh.ranges.iter().enumerate() {
            let geometry = plan.model.geometry_of(part);
            let uv_sets = if materials { geometry.uv_sets.len().max(1) } else { 1 };
            let color = if materials && !geometry.has_own_colors() { 0 } else { size_of_val(&WHITE) };
            let vertex_bytes = size_of::<[[f32; 3]; 2]>() + uv_sets * size_of::<[f32; 2]>() + color + extra_bytes;
            total += ranges.vertices.len() * vertex_bytes;
        }
        let images = if materials { plan.model.materials.image_bytes() } else { 0 };
        Ok(total + images + primitives(plan, materials).len() * PRIMITIVE_JSON_BYTES)
    }

    /// A GLB whose mesh 0 is this one, with no node yet. `add_attributes` adds a format's own to each primitive.
    pub fn glb(
        &self,
        plan: &Plan,
        name: &str,
        vertices: &Vertices,
        add_attributes: impl Fn(&mut GlbWriter, &Primitive, &mut Value),
    ) -> GlbWriter {
        let mut glb = match &self.appearance {
            Appearance::Materials(embedded) => embedded.glb.clone(),
            Appearance::Baked => GlbWriter::default(),
        };
        let unit_normal = |vertex: usize| Vec3::from(vertices.normals[vertex]).normalize_or(Vec3::Y).to_array();
        let mut primitives = Vec::new();
        for primitive in &self.primitives {
            let mut json = json!({"attributes": {
                "POSITION": glb.floats(&primitive.gather(plan, |vertex| vertices.positions[vertex])),
                "NORMAL": glb.floats(&primitive.gather(plan, unit_normal)),
            }});
            match &self.appearance {
                Appearance::Materials(embedded) => {
                    let material = primitive.material.map(|index| embedded.materials[&index]);
                    self.add_own_material(&mut glb, plan, primitive, material, &mut json);
                }
                Appearance::Baked => add_baked_colors(&mut glb, plan, primitive, name, &mut json),
            }
            add_attributes(&mut glb, primitive, &mut json["attributes"]);
            match &primitive.corners(plan)[..] {
                [] => json["mode"] = POINTS.into(),
                corners => json["indices"] = glb.indices(corners).into(),
            }
            if primitive.parts.iter().all(|&part| plan.mesh.ranges[part].is_flat) {
                json["extras"] = json!({"flatShading": true});
            }
            primitives.push(json);
        }
        glb.add("meshes", json!({"name": name, "primitives": primitives}));
        glb
    }

    fn add_own_material(
        &self,
        glb: &mut GlbWriter,
        plan: &Plan,
        primitive: &Primitive,
        material: Option<EmbeddedMaterial>,
        json: &mut Value,
    ) {
        let geometries = || primitive.parts.iter().map(|&part| plan.model.geometry_of(part));
        // A set that a part lacks is all zeros, as viewers take it. The first is always there, so that none is skipped.
        let needed_sets = material.map_or(0, |material| material.uv_sets).max(1);
        for set in 0..geometries().map(|geometry| geometry.uv_sets.len()).fold(needed_sets, usize::max) {
            let uvs = primitive.gather(plan, |vertex| {
                let (geometry, index) = plan.source_of(vertex);
                geometry.uv_sets.get(set).map_or([0.0; 2], |uvs| uvs[index])
            });
            json["attributes"][format!("TEXCOORD_{}", (self.new_uv_set)(set))] = glb.floats(&uvs).into();
        }
        if geometries().any(|geometry| geometry.has_own_colors()) {
            let colors = primitive.gather(plan, |vertex| {
                let (geometry, index) = plan.source_of(vertex);
                geometry.own_color(index)
            });
            json["attributes"]["COLOR_0"] = glb.floats(&colors).into();
        }
        if let Some(material) = material {
            json["material"] = material.index.into();
        }
    }
}

/// Warns of the material properties that are left out, and of tangents that a normal texture was made for.
pub fn warn_of_losses(model: &Model, warnings: &mut Warnings) {
    for LeftOutProperty { material, name, cause } in model.materials.left_out() {
        let message = format_args!("materials[{material}]: {name:?} is left out: {cause}");
        warnings.add(WarningCode::MaterialPropertyLeftOut, message);
    }
    for geometry in model.geometries.iter().filter(|geometry| geometry.has_tangents) {
        if geometry.material_index.is_some_and(|material| model.materials.has_normal_texture(material)) {
            let place = &geometry.place;
            let message =
                format_args!("{place}: its tangents are left out; those that a renderer derives may shade differently");
            warnings.add_once(WarningCode::TangentsLeftOut, message);
        }
    }
}

fn add_baked_colors(glb: &mut GlbWriter, plan: &Plan, primitive: &Primitive, name: &str, json: &mut Value) {
    let colors = primitive.gather(plan, |vertex| {
        let [red, green, blue, alpha] = plan.mesh.colors.rgba(vertex);
        [from_srgb_byte(red), from_srgb_byte(green), from_srgb_byte(blue), f32::from(alpha) / 255.0]
    });
    json["attributes"]["COLOR_0"] = glb.floats(&colors).into();
    json["attributes"]["TEXCOORD_0"] = glb.floats(&primitive.gather(plan, |vertex| plan.uv(vertex))).into();
    let is_double_sided = plan.model.geometries.iter().any(|geometry| geometry.is_double_sided());
    let material = json!({"name": name, "pbrMetallicRoughness": {"metallicFactor": 0}, "doubleSided": is_double_sided});
    json["material"] = glb.add("materials", material).into();
}

/// In the order of the file's materials. Parts without faces are left out, unless there are no others.
fn primitives(plan: &Plan, materials: bool) -> Vec<Primitive> {
    let mut parts_by_material: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (part, ranges) in plan.mesh.ranges.iter().enumerate() {
        let is_drawn = if plan.mesh.faces.is_empty() { !ranges.vertices.is_empty() } else { !ranges.faces.is_empty() };
        if is_drawn || !materials {
            let material = plan.model.geometry_of(part).material_index.filter(|_| materials);
            parts_by_material.entry(material).or_default().push(part);
        }
    }
    parts_by_material.into_iter().map(|(material, parts)| Primitive { material, parts }).collect()
}

/// Of length 1, or 0 for a face without area. The corners go anticlockwise.
pub fn flat_normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a).normalize_or_zero()
}
