//! Nintendo's J3D files, of the GameCube and the Wii.

pub mod btk;
