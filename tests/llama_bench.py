"""The real llama-bench and a tiny model for it. Run as a module, this installs conda-forge's CPU build if it can."""

import shutil
import sys
from pathlib import Path

from tests.installing import conda

PREFIX = Path(sys.prefix, "llama")
_SHAPES = {
    "token_embd": (256, 64),
    **dict.fromkeys(("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"), (64,)),
    **dict.fromkeys(("blk.0.attn_q", "blk.0.attn_k", "blk.0.attn_v", "blk.0.attn_output"), (64, 64)),
    **dict.fromkeys(("blk.0.ffn_gate", "blk.0.ffn_up"), (128, 64)),
    "blk.0.ffn_down": (64, 128),
}
_TOKENS = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(128)), *(f"w{word}" for word in range(125))]


def find():
    return shutil.which("llama-bench", path=PREFIX / "bin")


def write_model(path, *, shards=1, architecture="llama", shapes=_SHAPES):
    """A llama of one block with random weights, in a quarter of a megabyte."""
    import gguf
    import numpy

    path.parent.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(path, architecture, split_max_tensors=-(-len(_SHAPES) // shards) if shards > 1 else 0)
    writer.add_context_length(4096)
    writer.add_block_count(1)
    writer.add_embedding_length(64)
    writer.add_feed_forward_length(128)
    writer.add_vocab_size(256)
    writer.add_head_count(2)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(_TOKENS)
    random = numpy.random.default_rng(0)
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", (random.normal(size=shape) * 0.02).astype("float32"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


if __name__ == "__main__" and not find():
    conda(PREFIX, "llama.cpp=9222=cpu*")
