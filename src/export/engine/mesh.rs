//! The mesh of a GLB for an engine: a primitive for each of the model's materials, or one with the baked colours.
//!
//! It has no tangents. A vertex animation texture cannot turn them, and a reader that turns only the normals would
//! light a moving limb by the tangents of its rest pose. Without them, a renderer derives its own from the UVs.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use serde_json::json;

use crate::bake::Plan;
use crate::gltf::schema::{Attributes, Checked, Material, Mesh, MetallicRoughness, Mode, Primitive};
use crate::gltf::{Builder, EmbeddedMaterial, EmbeddedMaterials, LeftOutProperty};
use crate::model::Model;
use crate::model::color::from_srgb_byte;
use crate::warning::Warnings;
use crate::{Budget, Error, ErrorCode, Result, WarningCode};

const WHITE: [f32; 4] = [1.0; 4];
/// About how long the JSON is without any primitive.
const JSON_BYTES: usize = 500;
/// About how much a primitive and its material add to the JSON.
const PRIMITIVE_JSON_BYTES: usize = 1200;

/// Where the mesh's colours come from.
enum Appearance {
    Materials(Box<EmbeddedMaterials>),
    Baked,
}

/// What all the GLBs of one bake share.
pub struct EngineMesh {
    appearance: Appearance,
    /// The number that each of the model's UV sets gets.
    new_uv_set: fn(usize) -> usize,
    groups: Vec<MaterialGroup>,
}

/// The parts that share a material, and so become one primitive.
pub struct MaterialGroup {
    /// The material's index in the model's file.
    material: Option<usize>,
    parts: Vec<usize>,
}

/// The position and the normal of each vertex of the bake.
pub struct Vertices {
    pub positions: Vec<[f32; 3]>,
    /// The normals may have any length.
    pub normals: Vec<[f32; 3]>,
}

impl MaterialGroup {
    /// One element for each vertex of the primitive. `element` gets the vertex's index in the bake.
    pub fn gather<T>(&self, plan: &Plan, element: impl Fn(usize) -> T) -> Vec<T> {
        self.parts.iter().flat_map(|&part| plan.mesh.ranges[part].vertices.clone()).map(element).collect()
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
            true => Appearance::Materials(Box::new(plan.model.materials.embed(new_uv_set, budget)?)),
            false => Appearance::Baked,
        };
        Ok(Self { appearance, new_uv_set, groups: group_by_material(plan, materials) })
    }

    /// About how large a GLB is, if the format adds `extra_bytes` to each vertex. Refuses a bake without vertices.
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
        Ok(total + images + group_by_material(plan, materials).len() * PRIMITIVE_JSON_BYTES)
    }

    /// Starts a glTF with this mesh and no node, and returns it with the mesh's index.
    ///
    /// `add_attributes` adds the format's own attributes to each primitive.
    pub fn build(
        &self,
        plan: &Plan,
        name: &str,
        vertices: &Vertices,
        add_attributes: impl Fn(&mut Builder, &MaterialGroup, &mut Attributes),
    ) -> (Builder, usize) {
        let mut builder = match &self.appearance {
            Appearance::Materials(embedded) => embedded.builder.clone(),
            Appearance::Baked => Builder::default(),
        };
        let unit_normal = |vertex: usize| Vec3::from(vertices.normals[vertex]).normalize_or(Vec3::Y).to_array();
        let mut primitives = Vec::new();
        for group in &self.groups {
            let mut attributes = Attributes::from([
                ("POSITION".into(), builder.add_floats(&group.gather(plan, |vertex| vertices.positions[vertex]))),
                ("NORMAL".into(), builder.add_floats(&group.gather(plan, unit_normal))),
            ]);
            let material = match &self.appearance {
                Appearance::Materials(embedded) => {
                    let material = group.material.map(|index| embedded.materials[&index]);
                    attributes.extend(self.add_own_attributes(&mut builder, plan, group, material));
                    material.map(|material| material.index)
                }
                Appearance::Baked => {
                    attributes.extend(add_baked_attributes(&mut builder, plan, group));
                    Some(builder.add_material(&baked_material(&plan.model, name)))
                }
            };
            add_attributes(&mut builder, group, &mut attributes);
            let corners = group.corners(plan);
            let is_flat = group.parts.iter().all(|&part| plan.mesh.ranges[part].is_flat);
            primitives.push(Primitive {
                attributes,
                material,
                indices: (!corners.is_empty()).then(|| builder.add_indices(&corners)),
                mode: Checked::Valid(if corners.is_empty() { Mode::Points } else { Mode::Triangles }),
                extras: is_flat.then(|| json!({"flatShading": true})).into(),
                ..Primitive::default()
            });
        }
        let mesh = builder.add_mesh(Mesh { name: Some(name.into()), primitives, ..Mesh::default() });
        (builder, mesh)
    }

    /// Adds the model's own UV sets and vertex colours.
    fn add_own_attributes(
        &self,
        builder: &mut Builder,
        plan: &Plan,
        group: &MaterialGroup,
        material: Option<EmbeddedMaterial>,
    ) -> Attributes {
        let mut attributes = Attributes::new();
        let geometries = || group.parts.iter().map(|&part| plan.model.geometry_of(part));
        // A set that a part lacks is all zeros, as viewers take it. The first is always there, so that none is skipped.
        let needed_sets = material.map_or(0, |material| material.uv_sets).max(1);
        for set in 0..geometries().map(|geometry| geometry.uv_sets.len()).fold(needed_sets, usize::max) {
            let uvs = group.gather(plan, |vertex| {
                let (geometry, index) = plan.source_of(vertex);
                geometry.uv_sets.get(set).map_or([0.0; 2], |uvs| uvs[index])
            });
            attributes.insert(format!("TEXCOORD_{}", (self.new_uv_set)(set)), builder.add_floats(&uvs));
        }
        if geometries().any(|geometry| geometry.has_own_colors()) {
            let colors = group.gather(plan, |vertex| {
                let (geometry, index) = plan.source_of(vertex);
                geometry.own_color(index)
            });
            attributes.insert("COLOR_0".into(), builder.add_floats(&colors));
        }
        attributes
    }
}

/// Warns of the material properties that are left out, and of tangents that a normal texture was made for.
pub fn warn_of_losses(model: &Model, warnings: &mut Warnings) {
    for LeftOutProperty { material, name, cause } in &model.materials.left_out {
        let message = format_args!("materials[{material}]: {name:?} is left out: {cause}");
        warnings.add(WarningCode::MaterialPropertyLeftOut, message);
    }
    for geometry in model.geometries.iter().filter(|geometry| geometry.has_tangents) {
        if geometry.material_index.is_some_and(|material| model.materials.normal_mapped.contains(&material)) {
            let place = &geometry.place;
            let message =
                format_args!("{place}: its tangents are left out; those that a renderer derives may shade differently");
            warnings.add_once(WarningCode::TangentsLeftOut, message);
        }
    }
}

/// Adds the baked vertex colours, and the base colour's UVs.
fn add_baked_attributes(builder: &mut Builder, plan: &Plan, group: &MaterialGroup) -> Attributes {
    let colors = group.gather(plan, |vertex| {
        let [red, green, blue, alpha] = plan.mesh.colors.rgba(vertex);
        [from_srgb_byte(red), from_srgb_byte(green), from_srgb_byte(blue), f32::from(alpha) / 255.0]
    });
    Attributes::from([
        ("COLOR_0".into(), builder.add_floats(&colors)),
        ("TEXCOORD_0".into(), builder.add_floats(&group.gather(plan, |vertex| plan.uv(vertex)))),
    ])
}

/// A white material, which shows the vertex colours as they are.
fn baked_material(model: &Model, name: &str) -> Material {
    Material {
        name: Some(name.into()),
        pbr_metallic_roughness: MetallicRoughness::non_metal(None),
        double_sided: model.geometries.iter().any(|geometry| geometry.material.double_sided),
        ..Material::default()
    }
}

/// Groups the parts, in the order of the file's materials. Parts without faces are left out, unless all are so.
fn group_by_material(plan: &Plan, materials: bool) -> Vec<MaterialGroup> {
    let mut parts_by_material: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (part, ranges) in plan.mesh.ranges.iter().enumerate() {
        let is_drawn = if plan.mesh.faces.is_empty() { !ranges.vertices.is_empty() } else { !ranges.faces.is_empty() };
        if is_drawn || !materials {
            let material = plan.model.geometry_of(part).material_index.filter(|_| materials);
            parts_by_material.entry(material).or_default().push(part);
        }
    }
    parts_by_material.into_iter().map(|(material, parts)| MaterialGroup { material, parts }).collect()
}

/// The unit normal of a face whose corners go anticlockwise, or zero for a face without area.
pub fn flat_normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a).normalize_or_zero()
}
