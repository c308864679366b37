#!/bin/sh
# Usage: ckpt-mend.sh [DIRECTORY]
# Fills the holes that the collector's log shows. Run it from cron every hour, on each collector's
# host. It prints nothing unless it fills something or fails. DIRECTORY is for its own few files.
set -eu
mkdir -p "${1-/var/lib/ckpt}"
cd "${1-/var/lib/ckpt}"
exec 9>lock
flock -n 9 || exit 0

# Each hole is filled by two runs, since a cycle that is at work during one can spoil its row.
overlap=$((90 * 60 * 1000))
now=$(ckpt-window -o checkpoint host-minute now)
if [ -s last-good ] && [ "$(cat last-good)" -le "$now" ]; then
    set -- --from "$(($(cat last-good) - overlap))"
else
    set --
fi

# The other collector fills its own turns. A window whose cycle failed or hangs is filled now,
# since the next try may be a day away.
{
    ckpt-log "$@" |
        sed -E -e '/\treason=other-collector\t/s/\tfate=unknown/\tfate=pending/' \
            -e '/\treason=(failed|slow)\t/s/\tfate=pending/\tfate=unknown/' |
        ckpt-sql --all >mend.sql
} 2>messages || { cat messages >&2 && exit 1; }

if grep -q '^UPSERT' mend.sql; then
    # The command is the file's last comment.
    sh -c "$(sed -n 's/^-- //p' mend.sql | tail -n 1)" >phoenix.out 2>&1 9>&- ||
        { echo 'Filling failed, and the next run tries again:' && tail phoenix.out && exit 1; } >&2
    grep -v '^ckpt-sql: ' messages || true
    sed -n 's/^-- //p' mend.sql | head -n -2
fi
echo "$now" >last-good.new
mv last-good.new last-good
