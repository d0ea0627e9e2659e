//! Edits a material as JSON, so that properties which this crate does not know stay as they are.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::Material;

/// Prefixes of the extensions that mean the same in another file. Others may refer to things that are not copied.
const PORTABLE_PREFIXES: [&str; 4] = ["KHR_materials_", "EXT_materials_", "VRMC_materials_", "KHR_texture_transform"];
/// The properties that glTF allows only on a mesh with tangents, or in a material with a normal texture.
const NEED_TANGENT_SPACE: [(&str, &str); 2] =
    [("/extensions", "KHR_materials_anisotropy"), ("/extensions/KHR_materials_clearcoat", "clearcoatNormalTexture")];
/// The highest UV set that is copied. A texture that asks for a higher one is given this one.
pub const LAST_UV_SET: usize = 7;
/// The pointer to each factor that must be from 0 to 1, and how many numbers that factor has.
const FACTORS: [(&str, usize); 4] = [
    ("/pbrMetallicRoughness/baseColorFactor", 4),
    ("/pbrMetallicRoughness/metallicFactor", 1),
    ("/pbrMetallicRoughness/roughnessFactor", 1),
    ("/emissiveFactor", 3),
];

/// Makes a material valid in any glTF. The mistakes that a bake forgives are replaced by the values in `parsed`.
///
/// Returns the names of the extensions that it removes.
pub fn make_portable(material: &mut Value, parsed: &Material) -> BTreeSet<String> {
    let is_portable = |name: &str| PORTABLE_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    let mut removed = BTreeSet::new();
    for_each_extension_list(material, &mut |list| {
        removed.extend(list.keys().filter(|name| !is_portable(name)).cloned());
        list.retain(|name, _| is_portable(name));
    });
    for (pointer, count) in FACTORS {
        let Some(factor) = material.pointer_mut(pointer).filter(|factor| !factor.is_null()) else { continue };
        let unit = |number: &Value| number.as_f64().unwrap_or(1.0).clamp(0.0, 1.0);
        *factor = if count == 1 { unit(factor).into() } else { (0..count).map(|at| unit(&factor[at])).collect() };
    }
    for (pointer, value) in [("/alphaMode", json!(parsed.alpha_mode)), ("/doubleSided", parsed.double_sided.into())] {
        if let Some(given) = material.pointer_mut(pointer) {
            *given = value;
        }
    }
    removed
}

/// Removes what is invalid without a normal texture or tangents. Returns the names of the removed properties.
pub fn remove_what_needs_tangents(material: &mut Value) -> Vec<&'static str> {
    let mut removed = Vec::new();
    for (parent, name) in NEED_TANGENT_SPACE {
        let members = material.pointer_mut(parent).and_then(Value::as_object_mut);
        if members.and_then(|members| members.remove(name)).is_some() {
            removed.push(name);
        }
    }
    removed
}

pub fn texture_index(info: &Map<String, Value>) -> Option<usize> {
    Some(info.get("index")?.as_u64()? as usize)
}

/// The UV set that a texture uses. A transform's own `texCoord` wins, and is removed so that only one remains.
pub fn take_uv_set(info: &mut Map<String, Value>) -> usize {
    let transform = info.get_mut("extensions").and_then(|all| all.get_mut("KHR_texture_transform")?.as_object_mut());
    let of_transform = transform.and_then(|transform| transform.remove("texCoord"));
    let number = of_transform.as_ref().or(info.get("texCoord")).and_then(Value::as_u64).unwrap_or(0);
    number.min(LAST_UV_SET as u64) as usize
}

/// Visits each use of a texture, in glTF's own properties and in any extension. Removes each that `keep` refuses.
pub fn retain_texture_uses(value: &mut Value, keep: &mut impl FnMut(&mut Map<String, Value>) -> bool) {
    let Value::Object(members) = value else { return };
    members.retain(|key, member| match member {
        _ if key == "extras" => true,
        Value::Object(info) if key.ends_with("Texture") => keep(info),
        _ => {
            retain_texture_uses(member, keep);
            !member.is_null()
        }
    });
}

pub fn for_each_extension_list(value: &mut Value, visit: &mut impl FnMut(&mut Map<String, Value>)) {
    let Value::Object(members) = value else { return };
    for (key, member) in members.iter_mut().filter(|(key, _)| *key != "extras") {
        if let ("extensions", Value::Object(list)) = (key.as_str(), &mut *member) {
            visit(list);
        }
        for_each_extension_list(member, visit);
    }
}
