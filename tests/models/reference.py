"""What transformers and timm make of a model, for check.rb.

    python3 reference.py minilm|gpt2|resnet FOLDER OUTPUT.safetensors < INPUTS.json
"""

import json
import sys

import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file


def token_ids(tokenizer, texts):
    rows = tokenizer(texts, verbose=False)["input_ids"]
    return {"ids": torch.tensor([i for row in rows for i in row], dtype=torch.int32),
            "lengths": torch.tensor([len(row) for row in rows], dtype=torch.int32)}


@torch.no_grad()
def minilm(folder, inputs):
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    batch = tokenizer(inputs["sentences"], padding=True, truncation=True, max_length=256, return_tensors="pt")
    states = AutoModel.from_pretrained(folder).eval()(**batch).last_hidden_state
    mask = batch["attention_mask"].unsqueeze(-1)
    return {**token_ids(tokenizer, inputs["texts"]),
            "embeddings": F.normalize((states * mask).sum(1) / mask.sum(1))}


def gpt2(folder, inputs):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForCausalLM.from_pretrained(folder).eval()
    prompt = tokenizer(inputs["prompt"], return_tensors="pt")
    text = model.generate(**prompt, do_sample=False, max_new_tokens=40, pad_token_id=tokenizer.eos_token_id)
    with torch.no_grad():
        single_logits = model(text).logits
    # Its own gradients are off by 1e-3 in single precision, so the reference is in double.
    logits = model.double()(text).logits
    loss = F.cross_entropy(logits[0, :-1], text[0, 1:])
    loss.backward()
    gradients = {f"gradient.{name}": p.grad.clone() for name, p in model.transformer.named_parameters()
                 if name.startswith(("h.0.", "wpe.", "ln_f."))}
    with torch.no_grad():
        half_logits = model.half()(text).logits
    return {**token_ids(tokenizer, inputs["texts"]), **gradients, "text": text, "loss": loss.reshape(1),
            "logits": logits, "single_logits": single_logits, "half_logits": half_logits}


def resnet(folder, _inputs):
    import timm

    model = timm.create_model("resnet18")
    model.load_state_dict(load_file(f"{folder}/model.safetensors"))
    torch.manual_seed(0)
    images = F.interpolate(torch.randn(4, 3, 14, 14), size=224, mode="bicubic") + 0.2 * torch.randn(4, 3, 224, 224)
    labels = torch.randint(1000, (4,))
    with torch.no_grad():
        logits = model.eval()(images)
    # In single precision, rounding flips some of the ReLUs, which changes the gradients.
    F.cross_entropy(model.double().train()(images[:, :, :64, :64].double()), labels).backward()
    return {"images": images, "labels": labels, "logits": logits,
            **{f"gradient.{name}": p.grad for name, p in model.named_parameters()},
            **{f"after.{name}": b for name, b in model.named_buffers() if "running_" in name}}


if __name__ == "__main__":
    name, folder, path = sys.argv[1:]
    results = {"minilm": minilm, "gpt2": gpt2, "resnet": resnet}[name](folder, json.load(sys.stdin.buffer))
    save_file({key: value.detach().contiguous() for key, value in results.items()}, path)
