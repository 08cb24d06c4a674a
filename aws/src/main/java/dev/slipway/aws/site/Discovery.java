package dev.slipway.aws.site;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.client.Errors;
import dev.slipway.aws.spec.Irsa;
import dev.slipway.aws.store.Store;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.cluster.recipe.Pki;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.ObjectCannedACL;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;
import tools.jackson.databind.node.ObjectNode;

/** The two public documents by which AWS verifies the tokens of a cluster's service accounts. */
final class Discovery {
  private static final String KEYS = "openid/v1/jwks";
  private static final String CONFIGURATION = ".well-known/openid-configuration";

  private final Aws aws;
  private final StoreUrl.Bucket place;
  private final Store store;
  private final String issuer;
  private final RSAPublicKey key;

  Discovery(Aws aws, Irsa irsa, Pki pki) {
    this.aws = aws;
    place = new StoreUrl.Bucket(irsa.bucket(), irsa.prefix().isEmpty() ? "" : irsa.prefix() + "/");
    store = Store.at(place, aws::s3);
    issuer = irsa.issuer(Buckets.regionOf(aws, place));
    key = parse(pki.serviceAccountPublicKey());
  }

  String issuer() {
    return issuer;
  }

  String place() {
    return place.toString();
  }

  boolean isPublished() {
    return documents().entrySet().stream()
        .allMatch(it -> store.text(it.getKey()).equals(Optional.of(it.getValue())));
  }

  /** Present if the keys there are another cluster's, whose pods would lose their roles. */
  Optional<Finding> taken() {
    return store
        .text(KEYS)
        .filter(text -> !text.contains(keyId()))
        .map(
            _ ->
                Finding.error(
                        "discovery-taken",
                        "serviceAccountIssuerDiscovery.discoveryStore",
                        place.locate(KEYS) + " holds the keys of another cluster.",
                        "Name another folder, or delete that object if its cluster is gone.")
                    .asJudgement());
  }

  /** Gives a warning if it could not make sure that anyone may read them. */
  Optional<Finding> publish() {
    boolean open = true;
    for (Map.Entry<String, String> document : documents().entrySet()) {
      open &= Errors.explained(place(), () -> putInPublic(document.getKey(), document.getValue()));
    }
    return open || isOpenByPolicy()
        ? Optional.empty()
        : Optional.of(
            Finding.warning(
                "discovery-not-public",
                place(),
                "The bucket refuses public objects, and has no public policy that could be read. Until AWS can read %s, no pod gets its role."
                    .formatted(issuer + "/" + CONFIGURATION),
                "Give the bucket a policy that allows everyone s3:GetObject on these two objects."));
  }

  /** Only documents that are this cluster's. */
  void withdraw() {
    if (store.text(KEYS).filter(text -> text.contains(keyId())).isPresent()) {
      store.delete(CONFIGURATION);
      store.delete(KEYS);
    }
  }

  private boolean putInPublic(String name, String text) {
    PutObjectRequest.Builder request =
        PutObjectRequest.builder()
            .bucket(place.name())
            .key(place.prefix() + name)
            .contentType("application/json");
    try {
      aws.s3()
          .putObject(
              request.copy().acl(ObjectCannedACL.PUBLIC_READ).build(),
              RequestBody.fromString(text));
      return true;
    } catch (S3Exception e) {
      if (!Errors.code(e).matches("AccessControlListNotSupported|AccessDenied")) {
        throw e;
      }
      aws.s3().putObject(request.build(), RequestBody.fromString(text));
      return false;
    }
  }

  private boolean isOpenByPolicy() {
    try {
      return Boolean.TRUE.equals(
          aws.s3()
              .getBucketPolicyStatus(get -> get.bucket(place.name()))
              .policyStatus()
              .isPublic());
    } catch (S3Exception _) {
      return false;
    }
  }

  private Map<String, String> documents() {
    ObjectNode keys = Json.object();
    keys.putArray("keys")
        .addObject()
        .put("kty", "RSA")
        .put("use", "sig")
        .put("alg", "RS256")
        .put("kid", keyId())
        .put("n", unsigned(key.getModulus()))
        .put("e", unsigned(key.getPublicExponent()));
    ObjectNode configuration =
        Json.object()
            .put("issuer", issuer)
            .put("jwks_uri", issuer + "/" + KEYS)
            .put("authorization_endpoint", "urn:kubernetes:programmatic_authorization");
    configuration.putArray("response_types_supported").add("id_token");
    configuration.putArray("subject_types_supported").add("public");
    configuration.putArray("id_token_signing_alg_values_supported").add("RS256");
    configuration.putArray("claims_supported").add("sub").add("iss");
    return new TreeMap<>(
        Map.of(KEYS, Json.canonical(keys), CONFIGURATION, Json.canonical(configuration)));
  }

  /** As the API server derives the one that it puts into tokens. */
  private String keyId() {
    return encoded(Sha256.digester().digest(key.getEncoded()));
  }

  private static String unsigned(BigInteger number) {
    byte[] bytes = number.toByteArray();
    return encoded(Arrays.copyOfRange(bytes, bytes[0] == 0 ? 1 : 0, bytes.length));
  }

  private static String encoded(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private static RSAPublicKey parse(String pem) {
    try {
      byte[] der = Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", ""));
      return (RSAPublicKey)
          KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(der));
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException("the key for tokens is not RSA", e);
    }
  }
}
