//! Internal to Mapwright: generated textures and lettering for the samples.
