//! The images that a model's textures use, still encoded. They may hold on to the whole input.

use crate::Result;
use crate::gltf::{Document, EncodedImage, ImagesByIndex, TextureUse, Unusable};

pub struct Images(ImagesByIndex);

impl Images {
    /// Of each texture, reads the headers up to the first image that can be used.
    pub(super) fn read<'a>(document: &Document, textures: impl Iterator<Item = &'a TextureUse>) -> Result<Self> {
        let mut images = ImagesByIndex::new();
        for texture in textures {
            document.first_usable_image(&texture.images, &mut images)?;
        }
        Ok(Self(images))
    }

    /// The index of a texture's first image that can be used, or else of its last. `None` if it has no images.
    pub fn index_for(&self, texture: &TextureUse) -> Option<usize> {
        let usable = texture.images.iter().find(|index| matches!(self.0.get(index), Some(Ok(_))));
        usable.or(texture.images.last()).copied()
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.0.keys().copied()
    }

    /// `index` must come from [`Images::index_for`].
    pub fn get(&self, index: usize) -> Result<&EncodedImage, &Unusable> {
        self.0[&index].as_ref()
    }
}
