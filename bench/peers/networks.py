"""The cases of support/network_cases.rb and the models of examples/support/models, line for line, in PyTorch."""

import math

import torch
import torch.nn.functional as F

TYPES = {"SFloat": torch.float32, "HFloat": torch.float16, "BFloat": torch.bfloat16}
PLACE = 100


def random_weights(library, shapes, dtype):
    def one(salt, name, shape):
        centre = len(shape) == 1 and name.endswith(("weight", "running_var"))
        return (library.uniform(shape, salt, -0.04, 0.04) + centre).to(dtype)

    weights = {name: one(salt, name, shape) for salt, (name, shape) in enumerate(shapes.items())}
    library.flat_uniform.cache_clear()
    return weights


def tokens(library, shape, count, salt=0):
    return ((library.positions(math.prod(shape)) * 7919 + salt) % count).reshape(shape)


def linear(weights, name, x, transposed=False):
    weight = weights[f"{name}.weight"]
    return F.linear(x, weight.T if transposed else weight, weights[f"{name}.bias"])


def layer_norm(weights, name, x, eps):
    return F.layer_norm(x, x.shape[-1:], weights[f"{name}.weight"], weights[f"{name}.bias"], eps)


def split_heads(x, heads):
    return x.reshape(*x.shape[:2], 3, heads, -1).permute(2, 0, 3, 1, 4).unbind()


def join_heads(x):
    return x.transpose(1, 2).flatten(2)


def gpt2(config, weights, ids, places, attend):
    eps = config["layer_norm_epsilon"]
    x = F.embedding(ids, weights["wte.weight"]) + places
    for number in range(config["n_layer"]):
        block = f"h.{number}"
        joint = linear(weights, f"{block}.attn.c_attn", layer_norm(weights, f"{block}.ln_1", x, eps), True)
        mixed = attend(number, *split_heads(joint, config["n_head"]))
        x = x + linear(weights, f"{block}.attn.c_proj", join_heads(mixed), True)
        inner = linear(weights, f"{block}.mlp.c_fc", layer_norm(weights, f"{block}.ln_2", x, eps), True)
        x = x + linear(weights, f"{block}.mlp.c_proj", F.gelu(inner, approximate="tanh"), True)
    return F.linear(layer_norm(weights, "ln_f", x, eps), weights["wte.weight"])


def token(library, shapes, config, dtype, compiled, **_):
    weights, heads = random_weights(library, shapes, dtype), config["n_head"]
    shape = (1, heads, 256, config["n_embd"] // heads)
    caches = [[torch.zeros(shape, dtype=dtype, device="cuda") for _ in range(2)] for _ in range(config["n_layer"])]

    def step(ids, places):
        mask = library.positions(256) <= places[:, None]

        def attend(number, query, *news):
            for cache, new in zip(caches[number], news):
                cache.index_copy_(2, places, new)
            return F.scaled_dot_product_attention(query, *caches[number], attn_mask=mask)

        return gpt2(config, weights, ids, F.embedding(places, weights["wpe.weight"]), attend)

    return inference(step, [tokens(library, (1, 1), 100, 17), library.positions(1) + PLACE], compiled)


def embed(library, shapes, config, dtype, size, compiled, **_):
    weights, eps = random_weights(library, shapes, dtype), config["layer_norm_eps"]
    blocks = [f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])]
    for name in [f"{block}.attention.self.{{}}{kind}" for block in blocks for kind in ("weight", "bias")]:
        weights[name.format("")] = torch.cat([weights[name.format(part)] for part in ("query.", "key.", "value.")])
    places = weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]

    def work(ids, mask):
        x = F.embedding(ids, weights["embeddings.word_embeddings.weight"]) + places[: ids.shape[1]]
        x = layer_norm(weights, "embeddings.LayerNorm", x, eps)
        for block in blocks:
            heads = split_heads(linear(weights, f"{block}.attention.self", x), config["num_attention_heads"])
            mixed = join_heads(F.scaled_dot_product_attention(*heads, attn_mask=mask[:, None, None]))
            x = x + linear(weights, f"{block}.attention.output.dense", mixed)
            x = layer_norm(weights, f"{block}.attention.output.LayerNorm", x, eps)
            x = x + linear(weights, f"{block}.output.dense", F.gelu(linear(weights, f"{block}.intermediate.dense", x)))
            x = layer_norm(weights, f"{block}.output.LayerNorm", x, eps)
        pooled = torch.where(mask[..., None], x.float(), 0).sum(1)
        return pooled / (pooled * pooled).sum(1, keepdim=True).sqrt()

    mask = library.positions(size[1]) < size[1] - library.positions(size[0])[:, None] % 8
    return inference(work, [tokens(library, size, config["vocab_size"]), mask], compiled)


def inference(work, arguments, compiled):
    """In a graph, each call copies its arguments in, as a caller with new data must."""
    work = torch.inference_mode()(torch.compile(work, dynamic=False) if compiled else work)
    if not compiled:
        return lambda: work(*arguments)
    held, side, graph = [array.clone() for array in arguments], torch.cuda.Stream(), torch.cuda.CUDAGraph()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        work(*held)
    with torch.cuda.graph(graph):
        result = work(*held)

    def replay():
        for array, values in zip(held, arguments):
            array.copy_(values)
        graph.replay()
        return result

    return replay


def training(library, shapes, config, dtype, size, **_):
    weights = {name: array.requires_grad_() for name, array in random_weights(library, shapes, torch.float32).items()}
    optimizer = torch.optim.AdamW(weights.values(), lr=1e-4, fused=True)
    ids, targets = [tokens(library, size, config["vocab_size"], salt) for salt in range(2)]

    @library.compile
    def loss_of(ids, targets):
        def attend(_, *heads):
            return F.scaled_dot_product_attention(*heads, is_causal=True)

        own = {name: array.to(dtype) for name, array in weights.items()}
        logits = gpt2(config, own, ids, own["wpe.weight"][: ids.shape[1]], attend)
        return F.cross_entropy(logits.flatten(0, 1).float(), targets.flatten())

    def step():
        loss = loss_of(ids, targets)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return loss.item()

    first = torch.tensor([step()], device="cuda")
    torch.cuda.reset_peak_memory_stats()  # the compiler's trials are no part of it
    return lambda: step() and first


def resnet(library, shapes, dtype, size, backward, **_):
    weights = random_weights(library, shapes, dtype)
    parameters = [array.requires_grad_(backward) for name, array in weights.items() if "running_" not in name]
    images, labels = library.uniform(size, 99, -1, 1).to(dtype), tokens(library, size[:1], 1000)

    def unit(conv, norm, x, stride):
        weight = weights[f"{conv}.weight"]
        others = [weights[f"{norm}.{name}"] for name in ("running_mean", "running_var", "weight", "bias")]
        return F.batch_norm(F.conv2d(x, weight, None, stride, weight.shape[-1] // 2), *others, backward)

    def logits():
        x = F.max_pool2d(F.relu(unit("conv1", "bn1", images, 2), inplace=True), 3, 2, 1)
        for name in [f"layer{stage}.{number}" for stage in range(1, 5) for number in range(2)]:
            stride = 2 if f"{name}.downsample.0.weight" in weights else 1
            inner = F.relu(unit(f"{name}.conv1", f"{name}.bn1", x, stride), inplace=True)
            shortcut = unit(f"{name}.downsample.0", f"{name}.downsample.1", x, stride) if stride > 1 else x
            x = F.relu(unit(f"{name}.conv2", f"{name}.bn2", inner, 1) + shortcut, inplace=True)
        return linear(weights, "fc", x.mean((2, 3)))

    return (lambda: torch.autograd.grad(F.cross_entropy(logits(), labels), parameters)[-2]) if backward else logits


def attention(library, dtype, size, backward, causal, **_):
    *arrays, cotangent = [library.uniform(size, salt, -1, 1).to(dtype).requires_grad_(backward) for salt in range(4)]

    def forward():
        return F.scaled_dot_product_attention(*arrays, is_causal=causal)

    return (lambda: torch.autograd.grad(forward(), arrays, cotangent)[0]) if backward else forward


def prepare(library, _name, kind, type, compiled=False, tf32=False, **settings):
    if compiled != (library.__class__.__name__ == "CompiledPyTorch") and kind != "training":
        return None
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = tf32
    cases = {"token": token, "embed": embed, "training": training, "resnet": resnet, "attention": attention}
    return cases[kind](library, dtype=TYPES[type], compiled=compiled, **settings)
