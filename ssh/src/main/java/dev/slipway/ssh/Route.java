package dev.slipway.ssh;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A login with all that the user's SSH configuration and the defaults add to it.
 *
 * @param keyFile the one that the login names
 * @param identityFiles those that the configuration names
 * @param via the bastion next to this host
 */
record Route(
    String address,
    int port,
    String user,
    Login login,
    @Nullable Path keyFile,
    List<Path> identityFiles,
    boolean identitiesOnly,
    List<Path> knownHostsFiles,
    @Nullable Route via) {

  String endpoint() {
    return (address.contains(":") ? "[" + address + "]" : address) + ":" + port;
  }

  boolean namesKey() {
    return keyFile != null || login.privateKey().isSet();
  }
}
