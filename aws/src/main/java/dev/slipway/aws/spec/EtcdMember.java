package dev.slipway.aws.spec;

/**
 * One member of the cluster's only etcd. Its volume and network interface outlive its instances.
 *
 * @param group the control-plane group that runs it
 * @param subnet the name of that group's only subnet
 */
public record EtcdMember(String name, String group, String subnet, String zone, Volume volume) {}
