//! A glTF file as a scene.

mod file;
mod materials;

use std::sync::Arc;

use file::{File, index, invalid, items, numbers};
use glam::{Affine3A, DVec2, DVec3, Mat4, Quat, Vec3};
use mapwright_core::json::Json;
use mapwright_core::scene::{Billboard, Content, Corner, Marker, Mesh, Node, Role, Scene, Shape, Volume, WHITE};
use mapwright_core::{Context, Document, Error, Finding, Findings, Format, Input, Probe, Result, Verdict, limits};
use materials::Look;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::imported::{Imported, MARKER, chain, node_of};

/// Extensions without which the meshes cannot be read at all.
const COMPRESSIONS: [&str; 3] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(super) fn detect_binary(probe: &Probe<'_>) -> Verdict {
    Verdict::of(probe.head.starts_with(b"glTF"), probe.location.extension() == "glb" && !probe.location.is_folder())
}

pub(super) fn detect_text(probe: &Probe<'_>) -> Verdict {
    let has = |word: &[u8]| probe.head.windows(word.len()).any(|bytes| bytes == word);
    let is_gltf = probe.head.trim_ascii_start().starts_with(b"{") && has(b"\"asset\"") && has(b"\"2.0\"");
    Verdict::of(is_gltf, probe.location.extension() == "gltf" && !probe.location.is_folder())
}

pub(super) fn open(format: &'static Format, input: &Input<'_>, findings: &mut Findings) -> Result<Box<dyn Document>> {
    let file = File::open(input)?;
    if let Some(name) =
        COMPRESSIONS.iter().find(|name| items(&file.root["extensionsRequired"]).iter().any(|used| used == *name))
    {
        return Err(Error::new("gltf/compressed", format!("its meshes are packed with {name}"))
            .advise("export it without compression"));
    }
    let mut roots = roots(&file);
    let mut scene = Scene::new(input.location.stem(), 1.0);
    if let Some((metres_per_unit, children)) = own_root(&file, &roots) {
        (scene.metres_per_unit, roots) = (metres_per_unit, children.to_vec());
    }
    let ((looks, lightmap), (meshes, visited)) = (materials::read(&file, findings), Default::default());
    scene.lightmap = lightmap;
    let mut reader =
        Reader { file: &file, looks, meshes, visited, metres_per_unit: scene.metres_per_unit as f32, findings };
    scene.nodes = roots.iter().map(|root| reader.node(root, 0)).collect::<Result<_>>()?;
    Ok(Box::new(Imported::new(format, scene)))
}

/// The nodes of the file's scene; if it has none, those without a parent.
fn roots(file: &File<'_>) -> Vec<Json> {
    if let Some(scene) = file.root["scenes"].get(index(&file.root["scene"]).unwrap_or(0)) {
        return items(&scene["nodes"]).to_vec();
    }
    let nodes = items(&file.root["nodes"]);
    let children: FxHashSet<usize> = nodes.iter().flat_map(|node| items(&node["children"])).filter_map(index).collect();
    (0..nodes.len()).filter(|node| !children.contains(node)).map(Json::from).collect()
}

/// The scale and the children of the root that our own export adds to bring a level to metres.
fn own_root<'a>(file: &'a File<'_>, roots: &[Json]) -> Option<(f64, &'a [Json])> {
    let [root] = roots else { return None };
    let root = file.get("nodes", root).ok()?;
    let scale = root["extras"]["metres_per_unit"].as_f64().filter(|scale| *scale > 0.0)?;
    let is_only_scale =
        transform(root).abs_diff_eq(Affine3A::from_scale(Vec3::splat(scale as f32)), scale as f32 * 1e-6);
    (is_only_scale && root.get("mesh").is_none()).then(|| (scale, items(&root["children"])))
}

fn transform(node: &Json) -> Affine3A {
    if node["matrix"].is_array() {
        return Affine3A::from_mat4(Mat4::from_cols_array(&numbers(&node["matrix"], Mat4::IDENTITY.to_cols_array())));
    }
    let rotation = glam::Vec4::from(numbers(&node["rotation"], [0.0, 0.0, 0.0, 1.0])).normalize_or(glam::Vec4::W);
    let (scale, translation) = (numbers(&node["scale"], [1.0; 3]), numbers(&node["translation"], [0.0; 3]));
    Affine3A::from_scale_rotation_translation(scale.into(), Quat::from_vec4(rotation), translation.into())
}

/// What a node without a mesh, a light or children is.
fn empty(extras: &Json) -> Content {
    let shapes = [("box", Shape::Box), ("sphere", Shape::Sphere), ("cylinder", Shape::Cylinder)];
    match (shapes.iter().find(|(name, _)| extras["volume"] == *name), extras["spawn_eye_height"].as_f64()) {
        (Some(&(_, shape)), _) => Content::Volume(Volume { shape, color: WHITE }),
        (None, Some(height)) => {
            Content::Marker(Marker { role: Role::Spawn { eye_height: height as f32 }, color: WHITE })
        }
        (None, None) => MARKER,
    }
}

struct Reader<'a> {
    file: &'a File<'a>,
    looks: Vec<Look>,
    meshes: FxHashMap<usize, Vec<Content>>,
    visited: FxHashSet<Option<usize>>,
    metres_per_unit: f32,
    findings: &'a mut Findings,
}

impl Reader<'_> {
    fn node(&mut self, reference: &Json, depth: usize) -> Result<Node> {
        let file = self.file;
        let described = file.get("nodes", reference)?;
        if !self.visited.insert(index(reference)) || depth == limits::DEPTH {
            return Err(invalid(format!("nodes[{reference}] has two parents, or lies over {} deep", limits::DEPTH)));
        }
        let (mut contents, children) =
            (index(&described["mesh"]).map(|mesh| self.mesh(mesh)).unwrap_or_default(), items(&described["children"]));
        let light = index(&described["extensions"]["KHR_lights_punctual"]["light"]);
        let light = light.and_then(|at| {
            materials::light(&file.root["extensions"]["KHR_lights_punctual"]["lights"][at], self.metres_per_unit)
        });
        contents.extend(light.map(Content::Light));
        contents.extend((contents.is_empty() && children.is_empty()).then(|| empty(&described["extras"])));
        if described.get("skin").is_some() || !described["extensions"]["EXT_mesh_gpu_instancing"].is_null() {
            let finding = Finding::warning(
                "gltf/left-out",
                "skins and GPU instances are left out; each such mesh is taken once, at rest",
            );
            self.findings.push(finding);
        }
        let mut node = node_of(described["name"].as_str().unwrap_or_default(), contents).placed(transform(described));
        let billboards = [("upright", Billboard::Upright), ("full", Billboard::Full)];
        node.billboard = billboards
            .iter()
            .find(|(name, _)| described["extras"]["billboard"] == *name)
            .map(|&(_, billboard)| billboard);
        for child in children {
            node.children.push(self.node(child, depth + 1)?);
        }
        Ok(node)
    }

    /// A mesh's surfaces, then its curves. A damaged primitive is left out.
    fn mesh(&mut self, number: usize) -> Vec<Content> {
        if let Some(known) = self.meshes.get(&number) {
            return known.clone();
        }
        let described = self.findings.tolerate(self.file.get("meshes", &number.into())).unwrap_or(&Json::Null);
        let (mut mesh, mut segments) = (Mesh::named(described["name"].as_str().unwrap_or_default()), Vec::new());
        for primitive in items(&described["primitives"]) {
            let added = self.primitive(primitive, &mut mesh, &mut segments).within(|| format!("meshes[{number}]"));
            self.findings.tolerate(added);
        }
        let surfaces = (!mesh.polygons.is_empty()).then(|| Content::Mesh(Arc::new(mesh)));
        let contents: Vec<Content> =
            surfaces.into_iter().chain(chain(&segments).into_iter().map(Content::Curve)).collect();
        self.meshes.entry(number).or_insert(contents).clone()
    }

    fn primitive(&self, primitive: &Json, mesh: &mut Mesh, segments: &mut Vec<[Vec3; 2]>) -> Result<()> {
        let default = self.looks.len() - 1;
        let look = &self.looks[index(&primitive["material"]).map_or(default, |at| at.min(default))];
        let corners = self.corners(&primitive["attributes"], look)?;
        let order: Vec<u32> = match primitive.get("indices") {
            Some(indices) => self.file.read(indices)?.into_iter().map(|[at]| at as u32).collect(),
            None => (0..corners.len() as u32).collect(),
        };
        if order.iter().any(|&at| at as usize >= corners.len()) {
            return Err(invalid("an index is beyond the vertices"));
        }
        let segment = |ends: &[u32]| [0, 1].map(|end| corners[ends[end] as usize].position);
        let triangles: Vec<[u32; 3]> = match primitive["mode"].as_u64().unwrap_or(4) {
            mode @ 1..=3 => {
                segments.extend(order.windows(2).step_by(if mode == 1 { 2 } else { 1 }).map(segment));
                segments.extend(order.last().filter(|_| mode == 2).map(|&last| segment(&[last, order[0]])));
                return Ok(());
            }
            4 => order.as_chunks().0.to_vec(),
            5 => order.windows(3).enumerate().map(|(at, run)| [run[at % 2], run[1 - at % 2], run[2]]).collect(),
            6 => order.windows(2).skip(1).map(|run| [order[0], run[0], run[1]]).collect(),
            _ => return Ok(()),
        };
        // Primitives often share one long list of vertices, so only those in use are taken.
        let (material, mut taken) = (mesh.add_material(&look.material), vec![None; corners.len()]);
        for triangle in triangles {
            let vertices =
                triangle.map(|at| *taken[at as usize].get_or_insert_with(|| mesh.add_vertex(corners[at as usize])));
            mesh.add_indexed(&vertices, material, None);
        }
        Ok(())
    }

    fn corners(&self, attributes: &Json, look: &Look) -> Result<Vec<Corner>> {
        let positions = self.file.read(&attributes["POSITION"])?;
        let mut corners: Vec<Corner> =
            positions.into_iter().map(|at| Corner::new(DVec3::from(at).as_vec3(), glam::Vec2::ZERO)).collect();
        if corners.iter().any(|corner| !corner.position.is_finite()) {
            return Err(invalid("a vertex is not finite"));
        }
        if let Some(normals) = attributes.get("NORMAL") {
            corners
                .iter_mut()
                .zip(self.file.read(normals)?)
                .for_each(|(corner, normal)| corner.normal = DVec3::from(normal).as_vec3().normalize_or_zero());
        }
        if let Some(uvs) = attributes.get(&look.uv_attribute) {
            let place =
                |uv| Some(look.uv_transform.transform_point2(DVec2::from(uv).as_vec2())).filter(|uv| uv.is_finite());
            corners
                .iter_mut()
                .zip(self.file.read(uvs)?)
                .for_each(|(corner, uv)| corner.uv = place(uv).unwrap_or_default());
        }
        if let Some(uvs) = look.lightmap_attribute.as_ref().and_then(|name| attributes.get(name)) {
            let place = |uv| Some(DVec2::from(uv).as_vec2()).filter(|uv| uv.is_finite()).unwrap_or_default();
            corners.iter_mut().zip(self.file.read(uvs)?).for_each(|(corner, uv)| corner.lightmap_uv = place(uv));
        }
        if let Some(colors) = attributes.get("COLOR_0") {
            corners
                .iter_mut()
                .zip(self.file.read(colors)?)
                .for_each(|(corner, color)| corner.color = materials::srgb(color.map(|channel| channel as f32)));
        }
        Ok(corners)
    }
}
