package dev.slipway.hosting.keys;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Pem;
import dev.slipway.core.text.Sha256;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.local.Leaf;
import dev.slipway.local.Pki;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * A hub's CAs and its key for tokens. They are made once, and they are what the hub is known by.
 *
 * @param files the texts of {@link Pki#KEPT}
 */
public record HubKeys(Map<String, String> files) {
  /** Throws IllegalArgumentException if one is missing or damaged. */
  public HubKeys {
    for (String name : Pki.KEPT) {
      String text = files.getOrDefault(name, "");
      try {
        if (name.endsWith(".crt")) {
          Pem.certificates(text);
        } else if (name.endsWith(".key")) {
          Pem.privateKey(text);
        } else if (!text.contains("PUBLIC KEY")) {
          throw new IllegalArgumentException("it holds no PEM public key");
        }
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(name + " is missing or damaged", e);
      }
    }
    files = Collections.unmodifiableSortedMap(new TreeMap<>(files));
  }

  public static HubKeys create() {
    return new HubKeys(Pki.newKeys("hub"));
  }

  public CertificateAuthority authority(Pki.Authority which) {
    return new CertificateAuthority(
        new Identity(
            requireNonNull(files.get(which.certificateName())),
            requireNonNull(files.get(which.keyName()))));
  }

  /** The CA that users and members trust. */
  public String authorityPem() {
    return authority(Pki.Authority.CLUSTER).certificatePem();
  }

  public String fingerprint() {
    return Sha256.of(authorityPem()).substring(0, 16);
  }

  public Identity issue(Leaf leaf, Duration lifetime) {
    return authority(leaf.signer()).issue(leaf.subject(), lifetime);
  }

  /** The hub at an address, as its administrator. */
  public Endpoint administrator(String url, Duration lifetime) {
    return Endpoint.of(url, authorityPem(), Credentials.certificate(issue(Leaf.ADMIN, lifetime)));
  }

  @Override
  public String toString() {
    return "HubKeys[" + fingerprint() + "]";
  }
}
