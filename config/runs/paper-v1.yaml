# The built-in players on one pack of each family, three ladders and two arenas. It needs no key.
models:
  - builtin/reference
  - builtin/stall
  - builtin/rush
  - builtin/random
  - builtin/commander-1 # beside `opponents`, the commanders play only matches
  - builtin/commander-2
  - builtin/commander-3
  # To add the hosted roster, set TOGETHER_API_KEY, uncomment these, and see `snakemake -n`:
  # - Qwen/Qwen3.5-9B
  # - zai-org/GLM-5.3-Flash
  # - deepseek-ai/DeepSeek-V4.1-Flash-1017
  # - moonshotai/Kimi-K3.1-Pro
opponents: [builtin/commander-1, builtin/commander-2, builtin/commander-3]
deciders: [builtin/oracle, builtin/keyword, builtin/random]
packs:
  - building-tech-ladder
  - campaign-foothold
  - combat-standoff
  - coordination-three-posts
  - defence-counter-pick
  - economy-stake-a-claim
  - procedure-ceasefire-patrol
  - recovery-closed-bridge
  - scouting-six-valleys
  - special-airlift
  - ladder-build-order
  - ladder-deduction
  - ladder-tour
  - arena-skirmish
  - arena-muster
levels: [easy, medium, hard, rung1, rung3, rung5, rung8]
seeds: [1]
