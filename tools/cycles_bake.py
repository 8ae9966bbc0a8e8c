"""Bakes a level with Cycles, and says how far other bakes of the same layout are from that.

    blender -b --python-exit-code 1 -P cycles_bake.py -- LIT.glb LIGHTS.toml SAMPLES [ATLAS.hdr | SAMPLES]...

LIT.glb is a Wrack map as `mapwright bake` wrote it. Each further argument is an atlas of ours, or a sample count for a
shorter Cycles bake. One line for each, after `result`, gives its mean error and the CPU seconds that Cycles took.
"""

import importlib
import math
import sys
import time
import tomllib
from pathlib import Path
from typing import Any

# These exist only inside Blender.
bpy: Any = importlib.import_module("bpy")
mathutils: Any = importlib.import_module("mathutils")
numpy: Any = importlib.import_module("numpy")

METRES_PER_UNIT = 1 / 32


def import_level(path: str) -> Any:
    """The level as one object, with the lightmap's coordinates active."""
    numpy.bool = bool  # The importer of Blender 3.4 still uses this name.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=path)
    bpy.ops.object.select_by_type(type="MESH")
    bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
    bpy.ops.object.join()
    level = bpy.context.active_object
    level.data.uv_layers.active_index = 1
    return level


def make_matte(material: Any, target: Any) -> None:
    """Leaves a material only its diffuse colour, on its front and where it has no holes."""
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    old = next(node for node in nodes if node.type == "BSDF_PRINCIPLED")
    diffuse, sided = nodes.new("ShaderNodeBsdfDiffuse"), nodes.new("ShaderNodeMixShader")
    diffuse.inputs["Color"].default_value = old.inputs["Base Color"].default_value
    for source in old.inputs["Base Color"].links:
        link(source.from_socket, diffuse.inputs["Color"])
    link(nodes.new("ShaderNodeNewGeometry").outputs["Backfacing"], sided.inputs[0])
    link(diffuse.outputs[0], sided.inputs[1])
    surface = sided
    for source in old.inputs["Alpha"].links:
        surface = nodes.new("ShaderNodeMixShader")
        link(source.from_socket, surface.inputs[0])
        link(nodes.new("ShaderNodeBsdfTransparent").outputs[0], surface.inputs[1])
        link(sided.outputs[0], surface.inputs[2])
    link(surface.outputs[0], next(node for node in nodes if node.type == "OUTPUT_MATERIAL").inputs[0])
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.image = target


def add_light(described: dict[str, Any]) -> None:
    """Adds a sky, sun or point light. Our 1 is an irradiance of pi."""
    scene = bpy.context.scene
    color = mathutils.Color([value / 255 for value in described.get("color", [255] * 3)]).from_srgb_to_scene_linear()
    strength = described.get("strength", 1)
    if described["kind"] == "sky":
        scene.world = bpy.data.worlds.new("sky")
        scene.world.color = color * strength
        return
    light = bpy.data.objects.new("light", bpy.data.lights.new("light", described["kind"].upper()))
    scene.collection.objects.link(light)
    light.data.color = color
    if described["kind"] == "sun":
        light.data.energy = strength * math.pi
        light.data.angle = 2 * math.radians(described["radius"])
        light.rotation_euler = mathutils.Vector(described["direction"]).xzy.to_track_quat("-Z", "Y").to_euler()
    else:
        light.data.energy = strength * 4 * math.pi**2
        light.data.shadow_soft_size = described.get("radius", 0) * METRES_PER_UNIT
        light.location = mathutils.Vector(described["position"]).xzy * METRES_PER_UNIT


def pixels(image: Any) -> Any:
    return numpy.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)


def bake(target: Any, samples: int) -> tuple[Any, float]:
    """The light without the surfaces' own colour, and the CPU seconds that it took."""
    cycles = bpy.context.scene.cycles
    cycles.samples = cycles.seed = samples
    start = time.process_time()
    bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, margin=0, use_clear=True)
    seconds = time.process_time() - start
    return pixels(target), seconds


def inner_texels(baked: Any) -> Any:
    """The texels that lie wholly on a surface. On a rim the two bakers sample different points."""
    covered = baked[:, :, 3] > 0.5
    around = [numpy.roll(covered, (down, right), (0, 1)) for down in (-1, 0, 1) for right in (-1, 0, 1)]
    return numpy.all(around, axis=0)


def main(level: str, lights: str, samples: str, *others: str) -> None:
    materials = import_level(level).data.materials
    width, height = next(image.size for image in bpy.data.images if "lightmap" in image.name)
    target = bpy.data.images.new("target", width, height, alpha=True, float_buffer=True)
    for material in materials:
        make_matte(material, target)
    for light in tomllib.loads(Path(lights).read_text(encoding="utf-8"))["light"]:
        add_light(light)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.diffuse_bounces = 8
    scene.cycles.sample_clamp_indirect = 0
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    reference, _ = bake(target, int(samples))
    inner = inner_texels(reference)
    expected = reference[inner][:, :3]
    print(f"compared {inner.sum()} texels of {width}x{height}")
    for other in others:
        light, seconds = bake(target, int(other)) if other.isdigit() else (pixels(bpy.data.images.load(other)), 0.0)
        print("result", numpy.abs(light[inner][:, :3] - expected).sum() / expected.sum(), seconds)


main(*sys.argv[sys.argv.index("--") + 1 :])
