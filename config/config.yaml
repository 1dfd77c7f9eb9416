# The default of every setting. A run's file in runs/ overrides these, and `--config` overrides both.
# A list may be written as one value or with commas.

# What to play
models: [] # names from models.yaml, ids at the provider, or builtin/{reference,stall,rush,random}
opponents: [] # who takes the other seat on two-player packs: players, or `all` for the models
packs: all # `all`, `ladders`, `arenas`, pack ids, `@file` with an id on each line, or a folder
pack_dirs: [] # your own folders, which `all` and ids then cover too
expected_packs: null # the preview says so if it finds fewer
exclude: [] # `pack`, `pack:level` or a level
levels: [easy, medium, hard]
seeds: [1, 2, 3, 4]
fog_modes: [vision] # structured, vision or image, each also with `-clear`
repeats: 1
engine: embedded # or openra, if you have installed it

# JevSpatial
deciders: [] # as for models, or builtin/{oracle,random,keyword}
decider_kind: chat # or http or mlx, for a decider that models.yaml does not list
decider_in_flight: 8 # requests at once, for each decider's answers and for its play
closed_loop: true # whether deciders also play the games
jevspatial_seed: 0 # another seed gives a fresh set of the same shape
jevspatial_boards: false # also ask the game situations as boards, with no verdict in the words
jevspatial_items: null # a file of items to use instead, such as the published set

# Where results go
output_dir: null # results/<label>
compress: false # store each finished cell and its minimaps as one .jsonl.zst file
timestamp: null # if set, a model's folder is <timestamp>__<model>
reuse: [] # runs whose finished cells are taken when their fingerprints match

# Who answers, for a name that models.yaml does not list
provider: together
base_url: null # any server, in place of the provider
protocol: chat # or messages, responses or gemini; a provider or a model may have its own
identity: null # stands for `base_url` in fingerprints, for a server that moves
api_key_env: null # the variable with the key of `base_url`, or of a `provider` that the run names

# Money
price: null # USD per million tokens, [in, out], for models that models.yaml has no price for
max_usd: null # two to five times the estimate, where the price is known
rebuild_stale: false # whether stale paid cells may be bought again

# Who plays with a model; a change here makes finished cells stale
agent: standard # or openra-bench (16 turns, the newest image, no waiting), or FILE.py:CLASS
handoff: null # PLAYER:TURNS, such as builtin/stall:3; that player opens each game
system_prompt: null # a Jinja template, in place of ours
window: preset # turns of history, or null for all
images: null # all or newest; null is the preset's
wait: null # whether `observe` takes `turns`; null is the preset's

# Sampling; so does a change here. A null is not sent
temperature: null
max_tokens: 32000 # thinking counts against it
reasoning_effort: null # in the provider's words
top_p: null
extra_body: {} # merged into each request, such as {reasoning: {enabled: false}}
recover_from_reasoning: false # run tool calls that a model left in its reasoning

# Calls
stream: false # a model that insists on streaming gets it anyway
service_tier: null # in the provider's words, such as flex
timeout: 900 # seconds
attempts: 5
backoff: 1 # seconds before the first retry; later waits and pacing scale with it
patience: 300 # seconds that a model may be rate-limited or down without one answer
