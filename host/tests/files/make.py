"""Writes the files beside it with NumPy, SciPy, h5py and netCDF4. Run it from any folder.

Every field is 1000 var + 100 batch + 10 time + x + y / 4 + z / 16, in indices, so a test can tell
where each sample belongs. Coordinates are t = 0.5 i, x = 0.25 i - 1, y = 2 i and z = 3 i.
"""

import os
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]
import netCDF4
import numpy as np
import scipy.io  # type: ignore[import-untyped]
from numpy.typing import NDArray

WEIGHTS = {"v": 1000, "b": 100, "t": 10, "x": 1, "y": 1 / 4, "z": 1 / 16}


def field(**axes: int) -> NDArray[np.float64]:
    indices = np.indices(tuple(axes.values()), dtype=float)
    return np.tensordot([WEIGHTS[axis] for axis in axes], indices, 1)


T, X, Y = 0.5 * np.arange(4), 0.25 * np.arange(5) - 1, 2.0 * np.arange(5)
U = field(t=4, x=5)


def numpy_files() -> None:
    np.save("bare.npy", U)
    types = ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "c8"]
    arrays: dict[str, Any] = {
        f"{name}_{code}_{order}": np.asarray(U, dtype=mark + code, order=order)  # type: ignore[call-overload]
        for code in types
        for name, mark, order in [("little", "<", "C"), ("big", ">", "F")]
    }
    np.savez_compressed("types.npz", t=T, x=X, **arrays)
    np.savez("batch.npz", t=T, x=X, u=field(b=3, t=4, x=5), nu=0.1, title="heat")
    np.savez("square.npz", t=T, x=X[:4], Ca=U[:, :4], Cb=U[:, :4] + 1000)
    xx, tt = np.meshgrid(X[:4], T, indexing="ij")
    np.savez("mesh.npz", X=xx, T=tt, usol=U[:, :4].T)
    cube = field(z=2, y=3, x=5, t=4)
    np.savez_compressed("cube.npz", t=T, x=X, y=Y[:3], z=[0, 3], u=cube)
    np.savez("complex.npz", t=T, x=X, psi=U + 1j * (U + 1000))
    np.savez("stray.npz", t=T, x=X, u=field(t=4, x=5, v=3))
    np.savez("masked.npz", t=T, x=X, u=U, mask=U == 12)
    p = np.asfortranarray([[3, 0], [1, 2]], dtype="i2")
    q = np.array([-4, 1e-17], dtype="f4")
    np.savez("tuples.npz", P=p, Q=q, proven_zero=[False, True])
    np.savez("complex-tuples.npz", P=[1.0], Q=[2 + 0j])
    np.save("pickled.npy", np.array([{"u": 1}, None], dtype=object))
    np.savez("pickled.npz", t=T, x=X, u=U.astype(object))


def matlab_files() -> None:
    plain = {"t": T[:, None], "x": X, "usol": U.T, "note": "heat", "nu": 0.1}
    scipy.io.savemat("plain.mat", plain)
    noisy = {"tt": T, "x": X, "uu": U.T + 1e-9j, "cell": np.array([1, "a"], object)}
    scipy.io.savemat("noisy.mat", noisy, do_compression=True)
    inner = {"grid": {"t": T, "x": X}, "u": U.astype(np.int32), "note": "heat"}
    scipy.io.savemat("struct.mat", {"sol": inner})
    xx, tt = np.meshgrid(X, T)
    points = {"t": tt, "x": xx, "u": U}
    scipy.io.savemat("points.mat", {k: v.T.ravel()[:0:-1] for k, v in points.items()})
    # SciPy does not write version 7.3, so follow MATLAB's layout with h5py.
    pairs = np.rec.fromarrays([U.T, U.T + 1000], dtype=[("real", "f8"), ("imag", "f8")])
    with h5py.File("v73.mat", "w", userblock_size=512) as file:
        for name, array in {"t": T[None], "x": X[:, None], "psi": pairs}.items():
            file[name] = array.T
            file[name].attrs["MATLAB_class"] = np.bytes_("double")
    with open("v73.mat", "r+b") as raw:
        raw.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def hdf5_files() -> None:
    longer = 0.5 * np.arange(5, dtype="f4")
    with h5py.File("tensor.h5", "w") as file:
        tensor = field(b=3, t=4, x=5).astype("f4")
        file.create_dataset("tensor", data=tensor, compression="gzip", shuffle=True)
        file["t-coordinate"], file["x-coordinate"] = longer, X.astype("f4")
        file.attrs["Nu"] = 0.01
    with h5py.File("flow.h5", "w") as file:
        flow = field(b=2, t=4, x=5, y=5)
        file.create_dataset("Vx", data=flow.astype(">f4"), chunks=(1, 2, 5, 5))
        file.create_dataset("density", data=flow + 1000, compression="lzf")
        file["t-coordinate"], file["x-coordinate"], file["y-coordinate"] = longer, X, Y
    with h5py.File("groups.h5", "w", libver="latest") as file:
        for index, data in enumerate(field(b=2, t=4, x=5, y=5, v=2).astype("f4")):
            file[f"{index:04}/data"] = data
            for name, values in {"t": T, "x": X, "y": Y}.items():
                file[f"{index:04}/grid/{name}"] = values.astype("f4")


def netcdf_files() -> None:
    with netCDF4.Dataset("packed.nc", "w") as file:
        for name, values in {"time": T, "x": X[:4]}.items():
            file.createDimension(name, None if name == "time" else 4)
            file.createVariable(name, "f4", (name,))[:] = values
        heat = file.createVariable("heat", "i2", ("x", "time"), fill_value=-99)
        heat.scale_factor, heat.add_offset = 0.5, 20.0
        heat[:] = np.ma.masked_equal(U[:, :4].T, 12)
    with netCDF4.Dataset("bounds.nc", "w") as file:
        for name, values in {"time": T, "depth": X}.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", (name,))[:] = values
        file.createDimension("nv", 2)
        file.createVariable("time_bnds", "f8", ("time", "nv"))[:] = np.c_[T, T + 0.5]
        file.createVariable("heat", "f8", ("time", "depth"))[:] = U
    with netCDF4.Dataset("named.nc", "w") as file:
        for name, values in {"step": T, "depth": X}.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", (name,))[:] = values
        file.createDimension("member", 2)
        axes = ("step", "member", "depth")
        file.createVariable("u", "f8", axes, compression="zlib")[:] = field(
            t=4, b=2, x=5
        )


if __name__ == "__main__":
    os.chdir(Path(__file__).parent)
    numpy_files()
    matlab_files()
    hdf5_files()
    netcdf_files()
