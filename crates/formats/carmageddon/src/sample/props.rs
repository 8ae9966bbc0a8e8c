//! The sample's accessories, one kind for each prefix.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use mapwright_core::scene::{Content, Mesh, Node};

use super::looks::Looks;
use super::shapes::{block, cone, wall};
use super::terrain::{along_lap, on_lap};
use crate::Game;

fn model(name: &str, build: impl FnOnce(&mut Mesh)) -> Arc<Mesh> {
    let mut mesh = Mesh::named(name);
    build(&mut mesh);
    Arc::new(mesh)
}

pub(super) fn nodes(looks: &Looks, game: Game) -> Vec<Node> {
    let traffic_cone = model("CONE", |mesh| cone(mesh, &looks.stripes, [0.07, 0.01], 0.2));
    let wooden_crate =
        model("CRATE", |mesh| block(mesh, [&looks.wood; 2], [-0.15, 0.0, -0.15], [0.15, 0.3, 0.15], 0.3));
    let tree = model("TREE", |mesh| {
        let axes = game.pick(&[Vec3::X][..], &[Vec3::X, Vec3::Z]);
        axes.iter().for_each(|&axis| wall(mesh, &looks.tree, -axis, axis, 2.2, Vec2::ONE));
    });
    let crane = model("CRANE", |mesh| {
        block(mesh, [&looks.steel; 2], [-0.25, 0.0, -0.25], [0.25, 3.0, 0.25], 0.5);
        block(mesh, [&looks.steel; 2], [-1.0, 3.0, -0.15], [3.2, 3.3, 0.15], 0.5);
        block(mesh, [&looks.roof; 2], [-1.1, 2.6, -0.3], [-0.5, 3.1, 0.3], 0.5);
    });
    let container = model("CONTAINER", |mesh| block(mesh, [&looks.roof; 2], [-0.3, 0.0, -0.9], [0.3, 0.6, 0.9], 0.6));
    let instance =
        |name: &str, mesh: &Arc<Mesh>, place| Node::new("prop", name, Content::Mesh(mesh.clone())).placed(place);
    let mut nodes = vec![instance("&crane", &crane, along_lap(0.38, 4.2))];
    for step in (0..8).map(|step| step as f32) {
        let place = Affine3A::from_translation(on_lap(0.06 + step * 0.122, -3.0));
        nodes.push(instance(game.pick("&%tree", "&tree"), &tree, place));
        nodes.push(instance("&90cone", &traffic_cone, along_lap(0.04 + step * 0.012, 1.0)));
        nodes.push(instance("&91!crate", &wooden_crate, along_lap(0.52 + step * 0.008, step % 2.0 - 0.5)));
    }
    for step in [0.0, 1.0, 2.0] {
        nodes.push(instance("@container", &container, along_lap(0.34, 2.5 + step * 0.8)));
        nodes.push(Node::new("prop", "&£01bonus", Content::Group).placed(along_lap(0.28 + step * 0.01, 0.0)));
    }
    nodes
}
