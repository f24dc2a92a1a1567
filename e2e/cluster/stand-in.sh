# shellcheck shell=bash
# The part of init.sh that gives the benchmark's cluster a Node with no kubelet. The trials write its pods' statuses.

# A Node whose heartbeat stops is tainted, and its pods are marked as not ready.
keep_node_alive() {
  while true; do
    jq -n --arg address "$NODE_ADDRESS" '{status: {
      addresses: [{type: "InternalIP", $address}], daemonEndpoints: {kubeletEndpoint: {Port: 10250}},
      capacity: {cpu: "1000", memory: "1000Gi", pods: "1000"},
      conditions: [{type: "Ready", status: "True", lastHeartbeatTime: (now | todate)}]}}' |
      kubectl patch node node0 --subresource=status --patch-file=/dev/stdin || true
    sleep 10
  done
}

start_stand_in_node() {
  kubectl create -f - <<<'{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node0"}}'
  daemon keep_node_alive
  # Only the pods that ask are scheduled, because with no kubelet a pod that has a node is never done with its grace period.
  start_scheduler test-scheduler
}
