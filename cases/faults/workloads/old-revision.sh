# shellcheck shell=bash
[[ $1 == break ]] || exit 0
kubectl -n old-revision wait --for=create pod/db-0 >/dev/null
kubectl -n old-revision set image statefulset/db main=10.77.0.1:5000/busybox:lab >/dev/null
