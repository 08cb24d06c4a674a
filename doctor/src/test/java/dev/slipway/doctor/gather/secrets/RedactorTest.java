package dev.slipway.doctor.gather.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RedactorTest {
  private static final List<String> SETTINGS =
      List.of(
          "DB_PASSWORD=%s",
          "export PGPASSWORD='%s'",
          "--token %s",
          "password: %s",
          "{\"apiKey\": \"%s\"}",
          "{\\\"client_secret\\\":\\\"%s\\\"}",
          "- name: API_TOKEN\n  value: %s\n",
          "<password>%s</password>",
          "Server=db;Password=%s;Port=1",
          "postgres://app:%s@db/shop",
          "app:%s@tcp(db:3306)/shop",
          "Authorization: Bearer %s",
          "curl -u app:%s http://db",
          "eyJhbGciOiJSUzI1NiJ9.%s.c2ln",
          "-----BEGIN RSA PRIVATE KEY-----\n%s\n-----END RSA PRIVATE KEY-----");

  @Property(tries = 100, seed = "4")
  void secretsGoAndAddressesStay(@ForAll long seed) {
    String secret = "x7" + Long.toString(new Random(seed).nextLong(1L << 50, 1L << 60), 36);
    String address = "db-" + (seed & 0xff) + ".shop.svc:5432/var/run";
    for (String setting : SETTINGS) {
      assertThat(new Scrubber().scrub(address + " " + setting.formatted(secret) + " " + address))
          .doesNotContain(secret)
          .startsWith(address)
          .endsWith(address);
    }
    String copied = "Q" + new StringBuilder(secret).reverse();
    assertThat(
            redacted(
                """
                kind: Pod
                metadata: {name: web, annotations: {note: "it is %2$s"}}
                spec:
                  containers:
                  - args: [--password, %1$s, --host, "%3$s"]
                    env: [{name: SMTP_PASS, value: %1$s}, {name: COPY, value: %2$s}]
                ---
                {kind: Work, spec: {manifests: [{kind: Secret, data: {anything: %1$s}}]}}
                ---
                {kind: ConfigMap, data: {api-key: %1$s}, binaryData: {store: %1$s}}
                ---
                {kind: Secret, data: {anything: %4$s}, stringData: {host: "%3$s"}}
                """
                    .formatted(secret, copied, address, base64(copied))))
        .doesNotContain(secret, copied, base64(copied))
        .contains(address, "\"anything\":\"\"", "\"host\":\"\"", "SMTP_PASS");
  }

  @Test
  void messagesAboutSecretsStay() {
    for (String line :
        List.of(
            "open /var/run/secrets/kubernetes.io/serviceaccount/token: no such file or directory",
            "couldn't find key password in Secret shop/db",
            "failed to get secret: secrets \"db\" is forbidden",
            "Access denied for user 'app'@'10.0.0.1' (using password: YES)",
            "sh: DB_PASSWORD: parameter not set",
            "DB_PASSWORD_FILE=/run/secrets/db --tls-secret=shop/web-tls --tls-key=/tls/tls.key",
            "postgres://app:$(DB_PASSWORD)@db:5432/shop",
            "GET http://registry:5000/v2/app@sha256:0123")) {
      assertThat(new Scrubber().scrub(line)).isEqualTo(line);
    }
  }

  @Test
  void aPasswordThatIsAlsoANameOrAWordDestroysNeither() {
    assertThat(
            redacted(
                """
                {kind: Secret, stringData: {password: shop-db, token: connection}}
                ---
                {kind: Service, metadata: {name: shop-db}}
                ---
                {kind: Event, message: "shop-db: connection refused"}
                """))
        .contains("shop-db: connection refused");
  }

  @Test
  void certificatesAndRegistriesAreAllThatStaysOfASecret() {
    String certificate = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    ObjectNode secret = Json.object().put("kind", "Secret");
    secret
        .putObject("data")
        .put("both.pem", base64(certificate + "-----BEGIN PRIVATE KEY-----\nBBBB\n"))
        .put(".dockerconfigjson", base64("{\"auths\":{\"r.example\":{\"auth\":\"YTpi\"}}}"));

    new Redactor().admit(secret);

    assertThat(Json.stringMap(secret.path("data")).values())
        .containsExactly(base64(certificate), base64("{\"auths\":{\"r.example\":{}}}"));
  }

  private static String redacted(String yaml) {
    Redactor redactor = new Redactor();
    List<ObjectNode> objects = Yaml.parseAll(yaml).stream().map(JsonNode::asObject).toList();
    objects.forEach(redactor::admit);
    redactor.redact(objects);
    return objects.toString();
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
