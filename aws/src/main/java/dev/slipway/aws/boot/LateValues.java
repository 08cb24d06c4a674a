package dev.slipway.aws.boot;

import java.util.Map;

/**
 * What is known only once the cluster's resources exist. It goes into user data, so that boot files
 * can be stored before them.
 *
 * @param balancer the DNS name of the API's balancer
 * @param memberAddresses of each etcd member's network interface, by the member's name
 */
public record LateValues(String balancer, Map<String, String> memberAddresses) {}
