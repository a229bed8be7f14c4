# shellcheck shell=bash
# Completion for bash. tools/generate_manual.c writes it.

_buildstats() {
    local current=$2 previous=$3 words='' word
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $word == -- ]]; then
            [[ $previous != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "$current")
            return 0
        fi
    done
    case "${COMP_WORDS[1]} $previous $current" in
    'run '*' -'*) words='--help --out --exclude --jfr --threshold --remarks --records-only' ;;
    'report --format '*) words='text markdown json html' ;;
    'report '*' -'*) words='--help --format --image --config --top --filter --memory --redact --output' ;;
    'why --format '*) words='text markdown json' ;;
    'why '*' -'*) words='--help --format --image --config --top --output' ;;
    'optimize '*' -'*) words='--help --build-dir --out --budget --jobs' ;;
    'export --schema '*) words='0.9.0 0.9.1 0.9.2 0.9.3 0.9.4' ;;
    'export --table '*) words='regions steps critical_path forecast stages families passes units headers includes rebuilds templates template_sets functions duplicates discarded parallelism blockers images areas sections unit_sizes archives namespaces symbol_sets symbols virtual_calls checks hot_spots sites remarks unrecorded unrecorded_steps advice' ;;
    'export '*' -'*) words='--help --image --config --redact --schema --table --top --filter --output' ;;
    'export export '*) words='build-output statistics jfr chrome-trace metrics csv artifacts prometheus github-benchmark bencher otlp' ;;
    'diff --format '*) words='text markdown json html' ;;
    'diff '*' -'*) words='--help --format --image --top --redact --output --config' ;;
    'compare --format '*) words='text markdown json html' ;;
    'compare '*' -'*) words='--help --toolchain --variant --precision --budget --runs --out --prebuilt --format --image --top --redact --output' ;;
    'check --format '*) words='text markdown json sarif github gitlab' ;;
    'check '*' -'*) words='--help --baseline --limit --limits --defaults --image --config --format --redact --output' ;;
    'trend --format '*) words='text markdown json html' ;;
    'trend --order '*) words='history time given' ;;
    'trend '*' -'*) words='--help --format --image --config --top --order --causes --redact --output' ;;
    'history --format '*) words='text markdown json' ;;
    'history '*' -'*) words='--help --config --format --output' ;;
    'history history '*) words='save list push fetch' ;;
    'upload --to '*) words='collector otlp' ;;
    'upload '*' -'*) words='--help --to --url --tag --strict --timeout --image --config --redact' ;;
    'flags '*' -'*) words='--help --out --embed' ;;
    'path '*' -'*) words='--help' ;;
    'doctor '*' -'*) words='--help' ;;
    'adapter '*' -'*) words='--help' ;;
    'adapter adapter '*) words='build list' ;;
    esac
    ((COMP_CWORD > 1)) || words='run report why optimize export diff compare check trend history upload flags path doctor adapter'
    [[ -z $words ]] || mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _buildstats buildstats
