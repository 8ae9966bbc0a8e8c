//! The actors that a run of chunks builds on the engine's stack.

use std::f32::consts::TAU;

use glam::{Affine3A, EulerRot, Mat3, Quat, Vec3};
use mapwright_core::json::Real;
use mapwright_core::scene::Bounds;

use super::slots::Slot;
use super::{Body, Chunk};

pub(crate) const TYPE_NONE: u8 = 0;
pub(crate) const TYPE_MODEL: u8 = 1;
pub(crate) const TYPE_BOUNDS: u8 = 5;
pub(crate) const STYLE_INHERIT: u8 = 0;
pub(crate) const STYLE_HIDDEN: u8 = 1;
pub(crate) const STYLE_FACES: u8 = 4;

/// All actors of a file.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    pub chunks: &'a [Chunk],
    pub slots: &'a [Slot],
}

impl<'a> Tree<'a> {
    pub fn get(self, number: usize) -> Option<Actor<'a>> {
        self.slots.get(number).filter(|slot| !slot.is_gone).map(|_| self.at(number))
    }

    pub fn at(self, number: usize) -> Actor<'a> {
        Actor { tree: self, number }
    }

    pub fn iter(self) -> impl Iterator<Item = Actor<'a>> {
        (0..self.slots.len()).filter_map(move |number| self.get(number))
    }

    pub fn roots(self) -> impl Iterator<Item = Actor<'a>> {
        self.iter().filter(|actor| actor.slot().parent.is_none())
    }
}

/// One actor.
#[derive(Clone, Copy)]
pub(crate) struct Actor<'a> {
    tree: Tree<'a>,
    pub number: usize,
}

impl<'a> Actor<'a> {
    pub fn slot(self) -> &'a Slot {
        &self.tree.slots[self.number]
    }

    pub fn head(self) -> &'a Chunk {
        &self.tree.chunks[self.slot().head]
    }

    pub fn own(self) -> impl DoubleEndedIterator<Item = &'a Chunk> {
        self.slot().own.iter().map(move |&at| &self.tree.chunks[at])
    }

    pub fn name(self) -> &'a str {
        self.head().body.name()
    }

    /// Its type and its render style.
    pub fn modes(self) -> (u8, u8) {
        match self.head().body {
            Body::Actor { actor_type, render_style, .. } => (actor_type, render_style),
            _ => (TYPE_NONE, STYLE_INHERIT),
        }
    }

    pub fn parent(self) -> Option<Self> {
        self.slot().parent.map(|number| self.tree.at(number))
    }

    /// Itself, then its parent and so on.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |actor| actor.parent())
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.slot().children.iter().map(move |&child| self.tree.at(child))
    }

    /// Itself and its descendants.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        let mut next = vec![self.number];
        std::iter::from_fn(move || {
            let actor = self.tree.at(next.pop()?);
            next.extend(actor.slot().children.iter().rev());
            Some(actor)
        })
    }

    pub fn model(self) -> Option<&'a str> {
        self.own().rfind(|chunk| matches!(chunk.body, Body::ActorModel { .. })).map(|chunk| chunk.body.name())
    }

    pub fn material(self) -> Option<&'a str> {
        self.own().rfind(|chunk| matches!(chunk.body, Body::ActorMaterial { .. })).map(|chunk| chunk.body.name())
    }

    /// The model that it shows, which may be an ancestor's.
    pub fn shown_model(self) -> Option<&'a str> {
        self.lineage().find_map(Self::model).filter(|_| self.modes().0 == TYPE_MODEL)
    }

    /// The material of its faces that have none.
    pub fn default_material(self) -> Option<&'a str> {
        self.lineage().find_map(Self::material)
    }

    pub fn is_hidden(self) -> bool {
        self.lineage().any(|actor| actor.modes().1 == STYLE_HIDDEN)
    }

    pub fn bounds(self) -> Option<[Real; 6]> {
        self.own().rev().find_map(|chunk| if let Body::Bounds { bounds } = chunk.body { Some(bounds) } else { None })
    }

    pub fn local(self) -> Affine3A {
        self.own().rev().find_map(|chunk| transform(&chunk.body)).unwrap_or_default()
    }

    pub fn parent_world(self) -> Affine3A {
        let above = self.lineage().skip(1).map(Self::local);
        above.fold(Affine3A::IDENTITY, |below, local| local * below)
    }

    pub fn world(self) -> Affine3A {
        // Multiplying by the identity would turn a stored -0 into 0.
        let parent = self.parent_world();
        if parent == Affine3A::IDENTITY { self.local() } else { parent * self.local() }
    }
}

pub(crate) fn vector(point: [Real; 3]) -> Vec3 {
    point.map(|real| real.0).into()
}

pub(crate) fn radians(angle: u16) -> f32 {
    f32::from(angle) * TAU / 65536.0
}

/// The transform that a chunk holds, if it is one.
pub(crate) fn transform(body: &Body) -> Option<Affine3A> {
    let (axes, translation) = match *body {
        Body::Matrix { matrix } | Body::RigidMatrix { matrix } => {
            return Some(Affine3A::from_cols_array(&matrix.map(|real| real.0)));
        }
        Body::Quaternion { rotation, translation } => {
            (Mat3::from_quat(Quat::from_array(rotation.map(|real| real.0)).normalize()), translation)
        }
        Body::Euler { order, angles, translation } => (euler(order, angles.map(radians)), translation),
        Body::LookUp { look, up, translation } => {
            let z = -vector(look).normalize_or(Vec3::NEG_Z);
            let x = vector(up).cross(z).normalize_or(Vec3::X);
            (Mat3::from_cols(x, z.cross(x), z), translation)
        }
        Body::Translation { translation } => (Mat3::IDENTITY, translation),
        Body::Identity {} => return Some(Affine3A::IDENTITY),
        _ => return None,
    };
    Some(Affine3A::from_mat3_translation(axes, vector(translation)))
}

/// An order is coded as in Shoemake's scheme: first axis, then bits for odd parity, repetition and a rotating frame.
fn euler(order: u8, angles: [f32; 3]) -> Mat3 {
    use EulerRot::*;
    const STATIC: [[EulerRot; 3]; 4] =
        [[XYZEx, YZXEx, ZXYEx], [XZYEx, YXZEx, ZYXEx], [XYXEx, YZYEx, ZXZEx], [XZXEx, YXYEx, ZYZEx]];
    let [a, b, c] = angles;
    let (a, c) = if order & 0x10 == 0 { (a, c) } else { (c, a) };
    Mat3::from_euler(STATIC[usize::from(order >> 2 & 3)][usize::from(order & 3) % 3], a, b, c)
}

pub(crate) fn matrix_chunk(transform: Affine3A) -> Body {
    Body::Matrix { matrix: transform.to_cols_array().map(Real) }
}

pub(crate) fn bounds_chunk(Bounds { min, max }: Bounds) -> Body {
    Body::Bounds { bounds: [min.x, min.y, min.z, max.x, max.y, max.z].map(Real) }
}

/// An actor to be written.
#[derive(Clone, Debug, Default)]
pub(crate) struct NewActor {
    pub name: String,
    pub render_style: u8,
    pub transform: Affine3A,
    pub model: Option<String>,
    pub material: Option<String>,
    pub bounds: Option<Bounds>,
    pub children: Vec<NewActor>,
}

impl NewActor {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Its chunks, without the one that closes it.
    pub fn chunks(&self) -> Vec<Chunk> {
        let mut chunks = Vec::new();
        self.append(&mut chunks);
        chunks
    }

    fn append(&self, chunks: &mut Vec<Chunk>) {
        let actor_type = match (&self.model, self.bounds) {
            (_, Some(_)) => TYPE_BOUNDS,
            (Some(_), None) => TYPE_MODEL,
            (None, None) => TYPE_NONE,
        };
        let head = Body::Actor { actor_type, render_style: self.render_style, name: self.name.clone() };
        chunks.extend([head, matrix_chunk(self.transform), Body::AttachTransform {}].map(Chunk::from));
        chunks.extend(self.material.clone().map(|name| Body::ActorMaterial { name }.into()));
        chunks.extend(self.model.clone().map(|name| Body::ActorModel { name }.into()));
        if let Some(bounds) = self.bounds {
            chunks.extend([bounds_chunk(bounds), Body::AttachBounds {}].map(Chunk::from));
        }
        for child in &self.children {
            child.append(chunks);
            chunks.push(Body::AttachChild {}.into());
        }
    }
}
