# Fine-tunes Qwen2.5 with LoRA on one GPU. The recipe and the config follow from the runtime, the args and the GPUs.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: qwen-alpaca
spec:
  runtimeRef:
    name: torchtune-qwen2.5-1.5b
  trainer:
    command: [tune, run]
    args:
      - model.lora_attn_modules=[q_proj,v_proj]
      - "dataset.column_map={input: instruction, output: output}"
      - epochs=1
    resourcesPerNode:
      limits: {nvidia.com/gpu: 1}
