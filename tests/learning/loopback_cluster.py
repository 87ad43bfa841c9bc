"""A Ray head and one more node as real processes, until standard input closes. Prints the address."""

import sys

from ray._private.node import Node
from ray._private.parameter import RayParams

# Even with usage statistics off, Ray's dashboard process asks cloud metadata addresses where it is.
Node.start_api_server = lambda *arguments, **named: None

SMALL = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "num_gpus": 0, "object_store_memory": 10**8}

if __name__ == "__main__":
    head = Node(RayParams(**SMALL, include_dashboard=False, no_monitor=True), head=True)
    ports = {"node_manager_port": 0, "min_worker_port": 0, "max_worker_port": 0}
    other = Node(RayParams(**SMALL, **ports, gcs_address=head.gcs_address), head=False)
    print(head.gcs_address, flush=True)
    sys.stdin.read()
    for node in (other, head):
        node.kill_all_processes(check_alive=False, wait=True)
