"""Draws meshes with one lamp and its shadows, in OpenGL. Mesa's software EGL is enough."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import cv2
import numpy as np

from models.lab.room.space import Mesh, frame, moved, normals, placed
from referee.errors import InputError
from vision.images.geometry import Metres, Picture, Points

BONES, SHADOW_SIDE, SHADOW_REACH = 52, 768, 1.45
VERTEX = f"""#version 330
uniform mat4 bones[{BONES}], model, view, lamp_view;
in vec3 point, normal, tint; in vec2 uv; in vec4 bone, weight; in float side;
out vec3 v_point, v_normal, v_tint, v_shadow; out vec2 v_uv; out float v_side;
void main() {{
    mat4 m = model;
#ifdef RIGGED
    m *= bones[int(bone.x)] * weight.x + bones[int(bone.y)] * weight.y
       + bones[int(bone.z)] * weight.z + bones[int(bone.w)] * weight.w;
#endif
    v_point = (m * vec4(point, 1)).xyz; v_normal = mat3(m) * normal; v_tint = tint; v_uv = uv; v_side = side;
    v_shadow = (lamp_view * vec4(v_point + 0.004 * v_normal, 1)).xyz * 0.5 + 0.5;
    gl_Position = view * vec4(v_point, 1);
}}"""
FRAGMENT = """#version 330
uniform sampler2D print; uniform sampler2DShadow shadows;
uniform vec3 eye, lamp, lamp_colour, ambient; uniform vec2 tags; uniform float gloss, softness;
in vec3 v_point, v_normal, v_tint, v_shadow; in vec2 v_uv; in float v_side;
out vec4 colour;
void main() {
    vec4 ink = texture(print, v_uv);
    if (ink.a < 0.5) discard;
    vec3 to_eye = normalize(eye - v_point), n = normalize(gl_FrontFacing ? -v_normal : v_normal);
    vec3 at = v_shadow - vec3(0, 0, 0.002);
    vec2 blur = softness * (fract(gl_FragCoord.xy * 0.37 + gl_FragCoord.yx * vec2(0.21, 0.61)) - 0.5);
    float lit = (texture(shadows, at + vec3(blur, 0)) + texture(shadows, at - vec3(blur, 0))) / 2;
    float shine = max(dot(n, normalize(lamp + to_eye)), 0);
    shine *= shine; shine *= shine; shine *= shine; shine *= shine; shine *= shine;
    float low = clamp(1 + v_point.z * 0.6, 0.55, 1);
    vec3 light = ambient * (0.55 + 0.25 * n.z + 0.3 * abs(dot(n, to_eye))) * low;
    light += lamp_colour * lit * max(dot(n, lamp) * 0.9 + 0.1, 0) * low;
    vec3 paint = ink.rgb * v_tint;
    float tag = v_side < -0.5 ? tags.x : v_side > 0.5 ? tags.y : 0;
    colour = vec4(sqrt(paint * paint * light + lamp_colour * lit * gloss * shine), tag / 255);
}"""
FIELDS = {"point": 3, "normal": 3, "tint": 3, "uv": 2, "bone": 4, "weight": 4, "side": 1}


@dataclass(frozen=True, eq=False)
class Camera:
    size: tuple[int, int]
    eye: Metres
    aim: Metres
    focal: float
    """In pixels."""
    up: Points

    @cached_property
    def matrix(self) -> Points:
        """From the table's axes to the picture's, from -1 to 1, with the rows from the top."""
        view = np.linalg.inv(placed(frame(self.aim - self.eye, self.up), self.eye))
        across, down = 2 * self.focal / np.array(self.size)
        lens = np.array([[across, 0, 0, 0], [0, 0, -down, 0], [0, 1.05, 0, -0.41], [0, 1, 0, 0]])
        return np.asarray(lens @ view)

    def project(self, points: Metres) -> Points:
        """The one way from the room's metres to the picture's pixels."""
        matrix = self.matrix
        depth = points @ matrix[3, :3] + matrix[3, 3]
        return np.asarray((moved(points, matrix)[..., :2] / depth[..., None] + 1) * self.size / 2)


@dataclass(frozen=True, eq=False)
class Light:
    toward: Points
    colour: Points
    ambient: Points
    softness: float


@dataclass(frozen=True, eq=False)
class Drawing:
    mesh: Mesh
    place: Points
    tags: tuple[int, int] = (0, 0)
    bones: Points | None = None
    casts_shadow: bool = True


@cache
def _context() -> Any:
    import moderngl

    try:
        context = moderngl.create_standalone_context(backend="egl")  # type: ignore[arg-type]
    except Exception as error:
        raise InputError(
            f"The simulator finds no OpenGL ({error}). On Debian, run: "
            "sudo apt-get install libegl1 libgl1-mesa-dri libegl-dev libgl-dev"
        ) from None
    context.gc_mode = "auto"
    context.enable(moderngl.DEPTH_TEST)
    return context


@cache
def _program(rigged: bool, shaded: bool) -> Any:
    vertex = VERTEX.replace("\n", "\n#define RIGGED\n" if rigged else "\n", 1)
    return _context().program(vertex, FRAGMENT if shaded else "#version 330\nvoid main() {}")


def _bytes(matrices: Points) -> bytes:
    return matrices.swapaxes(-1, -2).astype(np.float32).tobytes()


class Renderer:
    def __init__(self, size: tuple[int, int]) -> None:
        gl = _context()
        self._size = size
        self._picture = gl.framebuffer(gl.renderbuffer(size), gl.depth_renderbuffer(size))
        self._shadows = gl.depth_texture((SHADOW_SIDE, SHADOW_SIDE))
        self._shadows.repeat_x = self._shadows.repeat_y = False
        self._shadow_pass = gl.framebuffer(depth_attachment=self._shadows)
        self._loaded: dict[Mesh, tuple[Any, dict[bool, Any]]] = {}

    def _load(self, mesh: Mesh, rigged: bool) -> tuple[Any, dict[bool, Any]]:
        gl, picture = _context(), mesh.texture
        columns = mesh.points, normals(mesh.points, mesh.faces), mesh.tint, mesh.uv, mesh.bones, mesh.weights
        table = np.hstack(
            [
                np.broadcast_to(column, (len(mesh.points), width))
                for column, width in zip(
                    [*columns, np.reshape(mesh.side, (-1, 1))], FIELDS.values(), strict=True
                )
            ]
        )
        buffer, faces = (
            gl.buffer(table.astype(np.float32).tobytes()),
            gl.buffer(mesh.faces.astype(np.int32).tobytes()),
        )
        arrays = {}
        for shaded in (False, True):
            program = _program(rigged, shaded)
            used = [name for name in FIELDS if program.get(name, None)]
            layout = " ".join(f"{width}f" if name in used else f"{width}x4" for name, width in FIELDS.items())
            arrays[shaded] = gl.vertex_array(program, [(buffer, layout, *used)], faces)
        picture = picture if picture.shape[2] == 4 else cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)
        texture = gl.texture(picture.shape[1::-1], 4, picture.tobytes())
        texture.build_mipmaps()
        texture.filter = gl.LINEAR_MIPMAP_NEAREST, gl.LINEAR
        return texture, arrays

    def draw(self, drawings: Sequence[Drawing], camera: Camera, lamp: Light) -> tuple[Picture, Picture]:
        """The picture, and the tag of what shows in each pixel. The nearest things should come first."""
        known = self._loaded
        self._loaded = {
            it.mesh: known.get(it.mesh) or self._load(it.mesh, it.bones is not None)
            for it in {it.mesh: it for it in drawings}.values()
        }
        from_lamp = np.linalg.inv(placed(frame(-lamp.toward, np.array([0.3, 1, 0])), np.zeros(3)))
        lamp_view = np.diag([1 / SHADOW_REACH, 1 / SHADOW_REACH, 1 / 2.5, 1]) @ from_lamp[[0, 2, 1, 3]]
        for shaded, target, view in (
            (False, self._shadow_pass, lamp_view),
            (True, self._picture, camera.matrix),
        ):
            target.use()
            target.clear(*np.sqrt(lamp.ambient) * 0.5, 0)
            for program in (_program(rigged, shaded) for rigged in (False, True)):
                program["view"].write(_bytes(view))
                if shaded:
                    self._shadows.use(1)
                    program["lamp_view"].write(_bytes(lamp_view))
                    program["shadows"], program["softness"], program["eye"] = 1, lamp.softness, camera.eye
                    program["lamp"], program["lamp_colour"], program["ambient"] = (
                        lamp.toward,
                        lamp.colour,
                        lamp.ambient,
                    )
            for it in (it for it in drawings if shaded or it.casts_shadow):
                texture, arrays = self._loaded[it.mesh]
                program = arrays[shaded].program
                program["model"].write(_bytes(it.place))
                if it.bones is not None:
                    program["bones"].write(_bytes(it.bones))
                if shaded:
                    texture.use(0)
                    program["tags"], program["gloss"] = it.tags, it.mesh.gloss
                arrays[shaded].render()
        pixels = np.frombuffer(self._picture.read(components=4), np.uint8).reshape(*self._size[::-1], 4)
        return cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), cv2.extractChannel(pixels, 3)
