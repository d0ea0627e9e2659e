"""A second reader of GameCube and Wii files, written from the formats' descriptions and not from the product."""
