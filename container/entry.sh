# Runs `decision-tree ARGUMENTS`, or `jupyter lab` for `lab`, as the owner of the course folder.
set -euo pipefail
export HOME=/private/home
if [ "${1:-}" = lab ]; then set -- jupyter "$@"; else set -- decision-tree "$@"; fi

# Runs of student code must share no folder.
open=(/tmp /var/tmp /dev/shm /run/lock)
chmod go-w "${open[@]}"

# Docker Desktop and rootless engines show the user's files as root's.
read -r user group < <(stat -c '%u %g' /private/course)
[ "$user" != 0 ] || exec "$@"

getent passwd "$user" >/dev/null || echo "instructor:x:$user:$group::$HOME:/bin/bash" >>/etc/passwd
chown "$user" /private "$HOME" /opt/venv/lib/python3*/site-packages/decision_tree "${open[@]}"
# The grader keeps just enough of root's rights to run student code as another user, and clear up.
rights=+setuid,+setgid,+chown,+kill,+dac_override,+fowner
exec setpriv --reuid "$user" --regid "$group" --clear-groups \
  --inh-caps "$rights" --ambient-caps "$rights" "$@"
