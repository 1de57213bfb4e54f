"""An independent port to NumPy, as a program that the conformance runner can grade."""

import algebra
import flows
import lines
import measures
import policies
import programs
import projective
from protocol import serve

serve(
    {
        "norm": lambda r: {"norm": measures.NORMS[r.kind](r.values)},
        "relative_l2": lambda r: {
            "ratio": measures.relative_l2(r.difference, r.reference)
        },
        "median": lambda r: {"median": measures.median(r.values)},
        "classify": lambda r: {"class": measures.classify(r.errors)},
        "epsilons": lambda r: {"epsilons": measures.EPSILONS},
        "stencil": lambda r: lines.along(r, lines.stencil, r.order, r.accuracy),
        "spectral_derivative": lambda r: lines.along(r, lines.derivative, r.order),
        "spectral_shift": lambda r: lines.along(r, lines.shift, r.distance),
        "fft": lines.fft,
        "rfft": lines.rfft,
        "irfft": lines.irfft,
        "weak": lines.weak,
        "gauge": projective.gauge,
        "gauge_backward": projective.backward,
        "decode": projective.decode,
        "evidence": lambda r: {
            "proven": int(projective.is_zero(r.weights, r.x, r.bias))
        },
        "head": projective.head,
        "normalize_projective": projective.normalize_arrays,
        "decode_arrays": projective.decode_arrays,
        "policy": policies.policy,
        "program": programs.program,
        "residual": programs.residual,
        "monitor": programs.monitor,
        "flow": flows.flow,
        "resample": flows.resample,
        "verify": flows.verify,
        "span": algebra.span,
        "closure": algebra.closure,
    }
)
