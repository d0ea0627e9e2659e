//! What VRM adds to a glTF, in its versions 0 and 1.

use serde::Deserialize;
use serde_json::Value;

use super::Document;

/// These are large and vary much between exporters, so they are looked into only where they are needed.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct VrmExtensions {
    #[serde(rename = "VRM")]
    version_0: Value,
    #[serde(rename = "VRMC_springBone")]
    spring_bones: Value,
    #[serde(rename = "VRMC_vrm")]
    version_1: Value,
    #[serde(rename = "VRMC_vrm_animation")]
    animation: Value,
}

/// The expressions that VRM 1 renamed, with their names in VRM 0.
const OLD_EXPRESSION_NAMES: [(&str, &str); 10] = [
    ("happy", "joy"),
    ("sad", "sorrow"),
    ("relaxed", "fun"),
    ("aa", "a"),
    ("ih", "i"),
    ("ou", "u"),
    ("ee", "e"),
    ("oh", "o"),
    ("blinkLeft", "blink_l"),
    ("blinkRight", "blink_r"),
];

/// An expression of a `.vrma`, and the node that stands for it.
pub struct AnimatedExpression<'a> {
    pub name: &'a str,
    pub node: usize,
}

/// How much an expression pulls at one morph target. The target may not exist.
pub struct ExpressionBind {
    pub node: usize,
    pub target: usize,
    pub weight: f64,
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn members(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

fn expressions(extension: &Value) -> impl Iterator<Item = (&str, &Value)> {
    members(&extension["expressions"]["preset"]).chain(members(&extension["expressions"]["custom"]))
}

impl Document<'_> {
    /// Whether hair or clothes are meant to be moved by a simulation.
    pub fn has_spring_bones(&self) -> bool {
        let VrmExtensions { version_0, spring_bones, .. } = &self.root.extensions;
        let is_filled = |list: &Value| list.as_array().is_some_and(|items| !items.is_empty());
        let mut groups = items(&version_0["secondaryAnimation"]["boneGroups"]);
        is_filled(&spring_bones["springs"]) || groups.any(|group| is_filled(&group["bones"]))
    }

    /// The node of each bone that a VRM or a `.vrma` lists, by VRM's name for it.
    pub fn humanoid_bones(&self) -> Vec<(&str, usize)> {
        let VrmExtensions { version_0, version_1, animation, .. } = &self.root.extensions;
        let listed =
            items(&version_0["humanoid"]["humanBones"]).filter_map(|bone| Some((bone["bone"].as_str()?, bone)));
        let keyed =
            [version_1, animation].into_iter().flat_map(|extension| members(&extension["humanoid"]["humanBones"]));
        listed.chain(keyed).filter_map(|(name, bone)| Some((name, self.node_of(bone)?))).collect()
    }

    pub fn animated_expressions(&self) -> impl Iterator<Item = AnimatedExpression<'_>> {
        let all = expressions(&self.root.extensions.animation);
        all.filter_map(|(name, expression)| Some(AnimatedExpression { name, node: self.node_of(expression)? }))
    }

    /// What the expression does that VRM 1 calls `name`.
    pub fn expression_binds(&self, name: &str) -> Vec<ExpressionBind> {
        let VrmExtensions { version_0, version_1, .. } = &self.root.extensions;
        let bind_of = |bind: &Value, node: usize, full_weight: f64| {
            let weight = (bind["weight"].as_f64()? / full_weight).clamp(0.0, 1.0);
            Some(ExpressionBind { node, target: bind["index"].as_u64()? as usize, weight })
        };
        if let Some((_, expression)) = expressions(version_1).find(|(own, _)| *own == name) {
            let binds = items(&expression["morphTargetBinds"]);
            return binds.filter_map(|bind| bind_of(bind, self.node_of(bind)?, 1.0)).collect();
        }

        // VRM 0 binds meshes and not nodes, in percent.
        let old_name = OLD_EXPRESSION_NAMES.iter().find(|(new, _)| *new == name).map_or(name, |(_, old)| old);
        let is_named = |own: &Value, name: &str| own.as_str().is_some_and(|own| own.eq_ignore_ascii_case(name));
        let mut groups = items(&version_0["blendShapeMaster"]["blendShapeGroups"]);
        let group = groups.find(|group| is_named(&group["presetName"], old_name) || is_named(&group["name"], name));
        let mut binds = Vec::new();
        for bind in group.into_iter().flat_map(|group| items(&group["binds"])) {
            let nodes = self.root.nodes.iter().enumerate();
            let users = nodes.filter(|(_, node)| node.mesh.is_some_and(|mesh| bind["mesh"] == mesh));
            binds.extend(users.filter_map(|(node, _)| bind_of(bind, node, 100.0)));
        }
        binds
    }

    /// The `node` of an entry, if there is such a node.
    fn node_of(&self, entry: &Value) -> Option<usize> {
        entry["node"].as_u64().map(|node| node as usize).filter(|&node| node < self.root.nodes.len())
    }

    /// Whether VRM 0 draws a material with MToon or another of its own shaders, all of which ignore COLOR_0.
    pub(super) fn has_vrm_0_shader(&self, material: usize) -> bool {
        let shader = &self.root.extensions.version_0["materialProperties"][material]["shader"];
        shader.as_str().is_some_and(|shader| shader.starts_with("VRM/"))
    }
}
