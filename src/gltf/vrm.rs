//! What VRM adds to a glTF, in its versions 0 and 1.

use serde::Deserialize;
use serde_json::Value;

use super::Document;

/// The VRM extensions stay JSON: they are large and vary between exporters, and little of them is needed.
#[derive(Clone, Debug, Default, Deserialize)]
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

pub const OVERRIDE_GROUPS: usize = 3;
/// The mouth, the blink and the gaze: the property by which an expression overrides each, and the presets in it.
const OVERRIDDEN_PRESETS: [(&str, &[&str]); OVERRIDE_GROUPS] = [
    ("overrideMouth", &["aa", "ih", "ou", "ee", "oh"]),
    ("overrideBlink", &["blink", "blinkLeft", "blinkRight"]),
    ("overrideLookAt", &["lookUp", "lookDown", "lookLeft", "lookRight"]),
];

/// An expression of a `.vrma`, and the node that stands for it.
pub struct AnimatedExpression<'a> {
    pub name: &'a str,
    pub node: usize,
}

/// An expression of a VRM.
pub struct Expression {
    pub binds: Vec<ExpressionBind>,
    /// Whether the expression's weight is only ever 0 or 1.
    pub is_binary: bool,
    /// The override group that the expression belongs to, as an index into another expression's `overrides`.
    pub group: Option<usize>,
    /// What the expression does to the mouth, the blink and the gaze.
    pub overrides: [Override; OVERRIDE_GROUPS],
}

/// What an expression does to the expressions of one override group.
#[derive(Clone, Copy)]
pub enum Override {
    None,
    /// Any weight above 0 turns the group's expressions off.
    Block,
    /// The group's expressions fade out as the weight rises.
    Blend,
}

/// The weight that an expression gives one morph target. The target may not exist.
#[derive(Clone, Copy)]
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

/// Reads one morph target bind. `full_weight` is the number that stands for a weight of 1.
fn read_bind(bind: &Value, node: usize, full_weight: f64) -> Option<ExpressionBind> {
    let weight = (bind["weight"].as_f64()? / full_weight).clamp(0.0, 1.0);
    Some(ExpressionBind { node, target: bind["index"].as_u64()? as usize, weight })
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

    /// The expression that VRM 1 calls `name`, in either version.
    pub fn expression(&self, name: &str) -> Option<Expression> {
        self.version_1_expression(name).or_else(|| self.version_0_expression(name))
    }

    fn version_1_expression(&self, name: &str) -> Option<Expression> {
        let (_, json) = expressions(&self.root.extensions.version_1).find(|(own, _)| *own == name)?;
        let binds = items(&json["morphTargetBinds"]).filter_map(|bind| read_bind(bind, self.node_of(bind)?, 1.0));
        let overrides = OVERRIDDEN_PRESETS.map(|(property, presets)| match json[property].as_str() {
            // The specification says that an expression's override of its own group has no effect.
            _ if presets.contains(&name) => Override::None,
            Some("block") => Override::Block,
            Some("blend") => Override::Blend,
            _ => Override::None,
        });
        let group = OVERRIDDEN_PRESETS.iter().position(|(_, presets)| presets.contains(&name));
        Some(Expression { binds: binds.collect(), is_binary: json["isBinary"] == true, group, overrides })
    }

    /// Reads an expression of VRM 0, which binds meshes and not nodes, in percent, and has no overrides.
    fn version_0_expression(&self, name: &str) -> Option<Expression> {
        let old_name = OLD_EXPRESSION_NAMES.iter().find(|(new, _)| *new == name).map_or(name, |(_, old)| old);
        let is_named = |own: &Value, name: &str| own.as_str().is_some_and(|own| own.eq_ignore_ascii_case(name));
        let mut all = items(&self.root.extensions.version_0["blendShapeMaster"]["blendShapeGroups"]);
        let json = all.find(|json| is_named(&json["presetName"], old_name) || is_named(&json["name"], name))?;
        let mut binds = Vec::new();
        for bind in items(&json["binds"]) {
            let nodes = self.root.nodes.iter().enumerate();
            let users = nodes.filter(|(_, node)| node.mesh.is_some_and(|mesh| bind["mesh"] == mesh));
            binds.extend(users.filter_map(|(node, _)| read_bind(bind, node, 100.0)));
        }
        let overrides = [Override::None; OVERRIDE_GROUPS];
        Some(Expression { binds, is_binary: json["isBinary"] == true, group: None, overrides })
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
