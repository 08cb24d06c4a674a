package dev.slipway.ssh;

import dev.slipway.core.text.Sha256;
import java.security.PublicKey;
import java.util.Base64;
import org.apache.sshd.common.config.keys.PublicKeyEntry;

/**
 * A host's public key as known_hosts writes it.
 *
 * @param data in base64
 */
record HostKey(String type, String data) {
  HostKey {
    if (type.isEmpty() || Base64.getDecoder().decode(data).length == 0) {
      throw new IllegalArgumentException("not a key");
    }
  }

  static HostKey of(PublicKey key) {
    String[] words = PublicKeyEntry.toString(key).split(" ");
    return new HostKey(words[0], words[1]);
  }

  /** As {@code ssh-keygen -l} prints it. */
  String fingerprint() {
    byte[] digest = Sha256.digester().digest(Base64.getDecoder().decode(data));
    return "SHA256:"
        + Base64.getEncoder().withoutPadding().encodeToString(digest)
        + " ("
        + type
        + ")";
  }
}
