package dev.slipway.aws.spec;

import java.util.List;

/**
 * Who may come in. Each source is an IPv4 or IPv6 range or a prefix list ({@code pl-…}), and an
 * empty list is closed.
 *
 * @param nodePortRange such as {@code 30000-32767}
 * @param sshKeyName of a key pair that exists already
 * @param sshPublicKey a line of {@code authorized_keys}, to make a key pair of; with neither,
 *     instances get no key
 */
public record Access(
    List<String> api,
    List<String> ssh,
    List<String> nodePorts,
    String nodePortRange,
    String sshKeyName,
    String sshPublicKey) {}
