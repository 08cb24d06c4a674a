package dev.slipway.ssh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.slipway.core.text.Secret;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.common.util.security.SecurityUtils;

/** Reads private keys, each once for all hosts, since a passphrase is slow by design. */
final class PrivateKeys {
  private record Source(Secret text, Secret passphrase) {}

  private static final Pattern OPENSSH =
      Pattern.compile("-----BEGIN OPENSSH PRIVATE KEY-----([^-]*)-----END");
  private static final int LARGEST_FILE = 1 << 20;

  private final Map<Source, KeyPair> decoded = new HashMap<>();

  static String read(Path file) throws IOException {
    try (InputStream content = Files.newInputStream(file)) {
      return new String(content.readNBytes(LARGEST_FILE), ISO_8859_1);
    }
  }

  /** Fails with a clause for the user, which never quotes the key. */
  synchronized KeyPair decode(String text, Secret passphrase) throws IOException {
    Source source = new Source(new Secret(text), passphrase);
    KeyPair pair = decoded.get(source);
    if (pair == null) {
      pair = parse(text, passphrase);
      decoded.put(source, pair);
    }
    return pair;
  }

  private static KeyPair parse(String text, Secret passphrase) throws IOException {
    if (text.startsWith("PuTTY-User-Key-File")) {
      throw new IOException("it is a PuTTY key; convert it with puttygen -O private-openssh");
    }
    AtomicBoolean encrypted = new AtomicBoolean(text.contains("BEGIN ENCRYPTED PRIVATE KEY"));
    try {
      String pem = encrypted.get() ? Pkcs8.decrypt(text, passphrase) : text;
      Iterable<KeyPair> pairs =
          SecurityUtils.loadKeyPairIdentities(
              null,
              NamedResource.ofName("key"),
              new ByteArrayInputStream(pem.getBytes(ISO_8859_1)),
              (_, _, _) -> {
                encrypted.set(true);
                return passphrase.reveal();
              });
      if (pairs != null) {
        return pairs.iterator().next();
      }
    } catch (IOException | GeneralSecurityException | RuntimeException _) {
      // A parser's message may quote the key.
      throw new IOException(whyUnusable(encrypted.get(), passphrase));
    }
    throw new IOException(whyUnusable(encrypted.get(), passphrase));
  }

  private static String whyUnusable(boolean encrypted, Secret passphrase) {
    if (!encrypted) {
      return "it is not an RSA, ECDSA or Ed25519 private key in OpenSSH or PEM format";
    }
    return passphrase.isSet() ? "its passphrase is wrong" : "it needs a passphrase";
  }

  /** The key in a .pub file or a certificate, or the one that an OpenSSH key holds in the clear. */
  static Optional<PublicKey> publicKeyIn(String text) {
    try {
      Matcher openSsh = OPENSSH.matcher(text);
      if (!openSsh.find()) {
        PublicKeyEntry entry = PublicKeyEntry.parsePublicKeyEntry(text.strip());
        return entry == null
            ? Optional.empty()
            : Optional.ofNullable(
                entry.resolvePublicKey(null, Map.of(), PublicKeyEntryResolver.IGNORING));
      }
      Buffer header = new ByteArrayBuffer(Base64.getMimeDecoder().decode(openSsh.group(1)));
      header.rpos("openssh-key-v1\0".length());
      header.getString(); // cipher
      header.getString(); // key derivation
      header.getBytes(); // its options
      header.getInt(); // number of keys
      return Optional.of(header.getPublicKey());
    } catch (IOException | GeneralSecurityException | RuntimeException _) {
      return Optional.empty();
    }
  }
}
