//! The file fields of each route's form. The options may be fields too, but are described once, as query parameters.
//!
//! An optional field has an empty default, or Swagger UI would start it with a row that wants a file.

use utoipa::ToSchema;

#[derive(ToSchema)]
pub struct BakeForm {
    /// The model, and any side files; or a zip of them.
    #[schema(format = Binary, min_items = 1)]
    file: Vec<String>,
    /// glTFs or .vrma files whose clips are added, with any side files; or zips of them.
    #[schema(format = Binary, required = false, default = json!([]))]
    clips_from: Vec<String>,
}

#[derive(ToSchema)]
pub struct BtkForm {
    /// The animation, its JSON, or a glTF with any side files.
    #[schema(format = Binary, min_items = 1)]
    file: Vec<String>,
    /// A BMD, BDL or BMT, or an archive with some, to check J3D animations against.
    #[schema(format = Binary, required = false, default = json!([]))]
    model: Vec<String>,
}

#[derive(ToSchema)]
pub struct UnpackForm {
    /// The RARC archive.
    #[schema(format = Binary, min_items = 1)]
    file: Vec<String>,
}

#[derive(ToSchema)]
pub struct PackForm {
    /// The RARC archive, and then the JSON or binary files to put into it, or a zip of them.
    #[schema(format = Binary, min_items = 2)]
    file: Vec<String>,
    /// A BMD, BDL or BMT, or an archive with some, to check J3D animations against.
    #[schema(format = Binary, required = false, default = json!([]))]
    model: Vec<String>,
}

#[derive(ToSchema)]
pub struct InspectForm {
    /// The model, animation or archive, and any side files.
    #[schema(format = Binary, min_items = 1)]
    file: Vec<String>,
    /// glTFs or .vrma files whose clips are added, with any side files; or zips of them.
    #[schema(format = Binary, required = false, default = json!([]))]
    clips_from: Vec<String>,
    /// A BMD, BDL or BMT, or an archive with some, to check J3D animations against.
    #[schema(format = Binary, required = false, default = json!([]))]
    model: Vec<String>,
}
