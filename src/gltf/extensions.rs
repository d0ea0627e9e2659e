//! Which required extensions a bake can honour.

use crate::text::quoted_list;
use crate::{Error, Result};

const UNDERSTOOD: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "VRM",
    "VRMC_node_constraint",
    "VRMC_springBone",
    "VRMC_vrm",
    "VRMC_vrm_animation",
];

/// Prefixes of extensions that change only shading, sound, physics, picking or metadata, and move no vertex.
const HARMLESS_PREFIXES: &[&str] = &[
    "ADOBE_materials_",
    "CESIUM_primitive_outline",
    "EXT_instance_features",
    "EXT_lights_",
    "EXT_materials_",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "EXT_structural_metadata",
    "EXT_texture_",
    "KHR_audio",
    "KHR_collision_",
    "KHR_implicit_shapes",
    "KHR_interactivity",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_physics_",
    "KHR_techniques_",
    "KHR_texture_",
    "KHR_xmp",
    "MSFT_audio_",
    "MSFT_lod",
    "MSFT_packing_",
    "MSFT_texture_",
    "OMI_",
    "VRMC_materials_",
    "VRMC_springBone_",
];

pub fn check_required(required: &[String]) -> Result<()> {
    let unknown = quoted_list(required.iter().map(String::as_str).filter(|name| !is_acceptable(name)));
    if unknown.is_empty() {
        return Ok(());
    }
    Err(Error::broken(format_args!("{unknown} is not supported; export the model without it")).at("extensionsRequired"))
}

fn is_acceptable(name: &str) -> bool {
    let is_harmless = HARMLESS_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && !name.contains("displacement");
    is_harmless || UNDERSTOOD.contains(&name)
}
