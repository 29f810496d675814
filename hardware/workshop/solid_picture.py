"""Pictures of the printed parts. OpenSCAD's own need a screen."""

import cv2
import numpy as np
import trimesh

from slapref.core.pictures import Picture

SIDE = 600
TURN, TILT = np.radians(-32), np.radians(-55)
LIGHT = np.array([-0.35, 0.45, 0.82])
PLASTIC = np.array([90, 170, 245])


def portrait(name: str, mesh: trimesh.Trimesh) -> Picture:
    view = trimesh.transformations.euler_matrix(TURN, TILT, 0, "szxy")[:3, :3]
    points = (mesh.vertices - mesh.bounds.mean(axis=0)) @ view.T
    points = points * (0.4 * SIDE / np.abs(points[:, :2]).max()) * (1, -1, 1) + SIDE / 2
    page, depth = np.full((SIDE, SIDE, 3), 255, np.uint8), np.zeros((SIDE, SIDE))
    for corners, normal in zip(points[mesh.faces], mesh.face_normals @ view.T, strict=True):
        if normal[2] < 1e-3:
            continue
        x, y, across, down = cv2.boundingRect(corners[:, :2].astype(np.float32))
        rows, columns = np.mgrid[y : y + down, x : x + across]
        flat = np.column_stack([corners[:, :2], np.ones(3)])
        shares = np.dstack([columns, rows, np.ones_like(rows)]) @ np.linalg.pinv(flat)
        nearness = shares @ corners[:, 2] + SIDE
        seen = (shares > -1e-6).all(axis=2) & (nearness > depth[rows, columns])
        depth[rows[seen], columns[seen]] = nearness[seen]
        page[rows[seen], columns[seen]] = PLASTIC * (0.55 + 0.45 * normal @ LIGHT)
    page[np.abs(cv2.Laplacian(depth, -1)) > 8] = 50
    size = " x ".join(f"{side:.0f}" for side in mesh.extents)
    words = f"{name}, {size} mm"
    cv2.putText(page, words, (90, SIDE - 20), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (34,) * 3, 2)
    return cv2.resize(page, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def sheet_of(meshes: dict[str, trimesh.Trimesh]) -> Picture:
    portraits = [portrait(name, mesh) for name, mesh in meshes.items()]
    return np.vstack([np.hstack(portraits[row : row + 3]) for row in range(0, len(portraits), 3)])
