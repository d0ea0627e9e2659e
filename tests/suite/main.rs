//! The tests that go through the public interfaces. Each builds its input in code, or uses a sample or a fixture.

mod bake;
mod btk;
mod cli;
mod exports;
mod http;
mod inspect;
mod j3d;
mod library;
mod limits;
mod service;
mod support;
