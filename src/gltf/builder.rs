//! Builds a glTF in memory, to be written as a GLB or loaded as a model.

use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use serde_json::{Value, json};

use super::Gltf;
use super::image::{extension_for, media_type};
use super::material_json::for_each_extension_list;
use super::schema::{Accessor, Animation, Asset, Buffer, BufferView, Checked, Image, Material, Mesh, Node, Path};
use super::schema::{Root, Scene, Skin, Texture, TextureSampler, to_json};

/// A glTF under construction, with one buffer. Each `add_` method returns the index of what it added.
///
/// The builder lists the extensions that are used. It checks no index: the loader does that for every glTF alike.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    root: Root,
    binary: Vec<u8>,
}

fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

impl Builder {
    /// Adds a node, under `parent` if there is one. The parent must have been added.
    pub fn add_node(&mut self, parent: Option<usize>, node: Node) -> usize {
        let index = push(&mut self.root.nodes, node);
        if let Some(parent) = parent {
            self.root.nodes[parent].children.push(index);
        }
        index
    }

    pub fn add_mesh(&mut self, mesh: Mesh) -> usize {
        push(&mut self.root.meshes, mesh)
    }

    pub fn add_skin(&mut self, skin: Skin) -> usize {
        push(&mut self.root.skins, skin)
    }

    pub fn add_animation(&mut self, animation: Animation) -> usize {
        if animation.channels.iter().any(|channel| matches!(channel.target.path, Path::Pointer)) {
            self.root.extensions_used.insert("KHR_animation_pointer".into());
        }
        push(&mut self.root.animations, animation)
    }

    /// Makes `scene` the one that viewers show and that is baked.
    pub fn set_scene(&mut self, scene: Scene) {
        self.root.scenes = vec![scene];
        self.root.scene = Some(0);
    }

    pub fn add_material(&mut self, material: &Material) -> usize {
        self.add_material_json(to_json(material))
    }

    /// Adds a material from another file, with the properties that [`Material`] does not know.
    pub(super) fn add_material_json(&mut self, mut material: Value) -> usize {
        for_each_extension_list(&mut material, &mut |list| self.root.extensions_used.extend(list.keys().cloned()));
        push(&mut self.root.materials, material)
    }

    /// Embeds a PNG, JPEG, WebP or KTX2 file.
    pub fn add_image(&mut self, name: Option<&str>, file: &[u8]) -> usize {
        let buffer_view = Some(self.add_view(file.iter().copied()));
        let image = Image { name: name.map(String::from), uri: None, buffer_view, mime_type: Some(media_type(file)) };
        push(&mut self.root.images, image)
    }

    /// Adds a texture of an image that has been added. A sampler with a value that glTF lacks counts as the default.
    pub fn add_texture(&mut self, image: usize, sampler: Option<TextureSampler>) -> usize {
        let valid_sampler = sampler.filter(|sampler| serde_json::to_value(sampler).is_ok());
        let sampler = valid_sampler.map(|sampler| push(&mut self.root.samplers, sampler));
        let texture = match self.root.images[image].mime_type.and_then(extension_for) {
            None => Texture { source: Some(image), sampler, ..Texture::default() },
            Some(extension) => {
                // The texture has no PNG or JPEG to fall back on.
                self.require_extension(extension);
                let extensions = [(extension.into(), json!({"source": image}))].into_iter().collect();
                Texture { source: None, sampler, extensions }
            }
        };
        push(&mut self.root.textures, texture)
    }

    fn require_extension(&mut self, name: &str) {
        self.root.extensions_used.insert(name.into());
        if !self.root.extensions_required.iter().any(|required| required == name) {
            self.root.extensions_required.push(name.into());
        }
    }

    /// Adds an accessor of floats, with the bounds that positions and key times must state.
    pub fn add_floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes = elements.as_flattened().iter().flat_map(|number| number.to_le_bytes());
        let accessor = self.store(ComponentType::F32, const { shape_of(N) }, elements.len(), bytes);
        let column = |component: usize| elements.iter().map(move |element| element[component]);
        let min = (0..N).filter_map(|component| column(component).reduce(f32::min)).collect();
        let max = (0..N).filter_map(|component| column(component).reduce(f32::max)).collect();
        push(&mut self.root.accessors, Accessor { min, max, ..accessor })
    }

    /// Adds an accessor for one `JOINTS_n` attribute.
    pub fn add_joints(&mut self, joints: &[[u16; 4]]) -> usize {
        let bytes = joints.as_flattened().iter().flat_map(|joint| joint.to_le_bytes());
        let accessor = self.store(ComponentType::U16, Type::Vec4, joints.len(), bytes);
        push(&mut self.root.accessors, accessor)
    }

    /// Adds an accessor of vertex indices, of 16 bits if they all fit.
    pub fn add_indices(&mut self, corners: &[u32]) -> usize {
        // The largest value of a type would restart a strip, so it is no index.
        let accessor = if corners.iter().all(|&corner| corner < u32::from(u16::MAX)) {
            let bytes = corners.iter().flat_map(|&corner| (corner as u16).to_le_bytes());
            self.store(ComponentType::U16, Type::Scalar, corners.len(), bytes)
        } else {
            let bytes = corners.iter().flat_map(|corner| corner.to_le_bytes());
            self.store(ComponentType::U32, Type::Scalar, corners.len(), bytes)
        };
        push(&mut self.root.accessors, accessor)
    }

    /// Puts `count` elements in the buffer, and returns an accessor that reads them.
    fn store(
        &mut self,
        component: ComponentType,
        shape: Type,
        count: usize,
        bytes: impl Iterator<Item = u8>,
    ) -> Accessor {
        Accessor {
            buffer_view: Some(self.add_view(bytes)),
            byte_offset: 0,
            count,
            component_type: Checked::Valid(GenericComponentType(component)),
            shape: Checked::Valid(shape),
            normalized: false,
            sparse: None,
            min: Box::default(),
            max: Box::default(),
        }
    }

    fn add_view(&mut self, bytes: impl Iterator<Item = u8>) -> usize {
        let byte_offset = self.binary.len() as u64;
        self.binary.extend(bytes);
        let byte_length = self.binary.len() as u64 - byte_offset;
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        push(&mut self.root.buffer_views, BufferView { byte_offset, byte_length, ..BufferView::default() })
    }

    pub fn finish(self) -> Gltf {
        let Self { mut root, binary } = self;
        // `output::OldFile` recognizes our own GLBs by this generator.
        root.asset = Asset { generator: Some("framekiln"), version: Some("2.0".into()), min_version: None };
        if binary.is_empty() {
            return Gltf { root, binary: None };
        }
        root.buffers.push(Buffer { uri: None, byte_length: binary.len() });
        Gltf { root, binary: Some(binary.into()) }
    }
}

/// The type of an accessor whose elements have `width` numbers. Another width fails to compile.
const fn shape_of(width: usize) -> Type {
    match width {
        1 => Type::Scalar,
        2 => Type::Vec2,
        3 => Type::Vec3,
        4 => Type::Vec4,
        16 => Type::Mat4,
        _ => panic!("glTF has no accessor type of this width"),
    }
}
