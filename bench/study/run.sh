#!/bin/sh
# The study of docs/our-study.md, with its results in DIR.
#
#   bench/study/run.sh DIR [sites] [miniwob] [recall]
set -eu
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/../.."
harness=${HARNESS:-$PWD/bin/harness}

node bench/hard-pages/serve.mjs bench/hard-pages/cases >"$out/url" &
server=$!
trap 'kill $server' EXIT
"$harness" plugin build bench/study/guide
mv bench/study/guide/guide.wasm "$out"
go run ./bench/study/tasks "$out" "$(head -n 1 "$out/url")"

# study NAME BASE KEYS FLAG... runs BASE.toml with those keys under [study].
study() {
	name=$1 base=$2 keys=$3
	shift 3
	printf '\n## %s\n' "$name"
	{ cat "bench/study/$base.toml"; printf '\n[study]\n%s\n' "$keys"; } >"$out/$name.toml"
	"$harness" eval "$out/$name.toml" --out "$out/$name" "$@"
}

sites() {
	rm -rf "$out/sites" # its tasks name the server's port, so it cannot be resumed
	study sites arms 'task_files = "sites.jsonl"'
	"$harness" compare "$out/sites"
}

miniwob() {
	keys="miniwob = '*'
miniwob_dir = '$PWD/.tools/miniwob'
seeds = 3"
	study miniwob arms "$keys" --arm default
	# Where the planner takes no step, no other role has anything to decide.
	acted=$(node -e '
		const episodes = fs.readFileSync(process.argv[1], "utf8").trim().split("\n").map((line) => JSON.parse(line));
		console.log([...new Set(episodes.filter((e) => e.steps > 0).map((e) => "--task=" + e.task))].join(" "))' "$out/miniwob/episodes.jsonl")
	# shellcheck disable=SC2086 # the names have no spaces
	study miniwob arms "$keys" $acted
	"$harness" compare "$out/miniwob"
}

recall() {
	# Seeds under 100 may be used for tuning.
	study links guided 'task_files = "links.jsonl"
first_seed = 101' --seeds 10
	study tuning guided 'task_files = "tuning.jsonl"'
	study aside guided 'task_files = "aside.jsonl"'
	for set in links tuning aside; do
		for budget in 1000 4000; do
			printf '\n## %s, within %s tokens\n' $set $budget
			"$harness" rescore "$out/$set" --budget $budget --plugin distill=salient --plugin distill=relevant --plugin distill=compact --plugin distill=interactive | grep -v '^  --'
		done
	done
}

[ $# -gt 0 ] || set -- sites miniwob recall
for part; do
	case $part in
	sites | miniwob | recall) $part ;;
	*) echo "there is no part $part" >&2 && exit 2 ;;
	esac
done
