package dev.slipway.aws.client;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsWebIdentityTokenFileCredentialsProvider;

/** What the AWS CLI would make of an environment. The SDK itself reads only the process's own. */
final class Settings {
  private static final List<String> PROFILE_SOURCES =
      List.of(
          "aws_access_key_id", "role_arn", "credential_process", "sso_session", "sso_start_url");

  private final Map<String, String> environment;
  private final ProfileFile profiles;

  Settings(Map<String, String> environment) {
    this.environment = Map.copyOf(environment);
    ProfileFile.Aggregator both = ProfileFile.aggregator();
    read("AWS_SHARED_CREDENTIALS_FILE", "credentials", ProfileFile.Type.CREDENTIALS)
        .ifPresent(both::addFile);
    read("AWS_CONFIG_FILE", "config", ProfileFile.Type.CONFIGURATION).ifPresent(both::addFile);
    this.profiles = both.build();
  }

  ProfileFile profiles() {
    return profiles;
  }

  String profileName() {
    return value("AWS_PROFILE").orElse("default");
  }

  Optional<String> region() {
    return value("AWS_REGION").or(() -> value("AWS_DEFAULT_REGION")).or(() -> ofProfile("region"));
  }

  Optional<URI> endpoint(String service) {
    return Stream.of("AWS_ENDPOINT_URL_" + service, "AWS_ENDPOINT_URL")
        .flatMap(variable -> value(variable).map(text -> url(variable, text)).stream())
        .findFirst()
        .or(() -> ofProfile("endpoint_url").map(text -> url("endpoint_url", text)));
  }

  /** The first source that is set up is the only one: a broken login must not become another. */
  AwsCredentialsProvider credentials(Supplier<StsClient> sts) {
    Optional<String> key = value("AWS_ACCESS_KEY_ID");
    if (key.isPresent()) {
      return value("AWS_SECRET_ACCESS_KEY")
          .map(secret -> fixed(key.get(), secret))
          .orElseGet(() -> none("AWS_ACCESS_KEY_ID is set, and AWS_SECRET_ACCESS_KEY is not"));
    }
    Optional<String> token = value("AWS_WEB_IDENTITY_TOKEN_FILE");
    if (token.isPresent() && value("AWS_ROLE_ARN").isPresent()) {
      return StsWebIdentityTokenFileCredentialsProvider.builder()
          .stsClient(sts.get())
          .webIdentityTokenFile(Path.of(token.get()))
          .roleArn(value("AWS_ROLE_ARN").orElseThrow())
          .roleSessionName(value("AWS_ROLE_SESSION_NAME").orElse("slipway"))
          .build();
    }
    if (PROFILE_SOURCES.stream().anyMatch(source -> ofProfile(source).isPresent())) {
      return ProfileCredentialsProvider.builder()
          .profileFile(profiles)
          .profileName(profileName())
          .build();
    }
    if (value("AWS_PROFILE").isPresent() && profiles.profile(profileName()).isEmpty()) {
      return none("AWS_PROFILE names " + profileName() + ", and there is no such profile");
    }
    return ofMachine();
  }

  private AwsCredentialsProvider ofMachine() {
    if (value("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI").isPresent()
        || value("AWS_CONTAINER_CREDENTIALS_FULL_URI").isPresent()) {
      return ContainerCredentialsProvider.create();
    }
    if (value("AWS_EC2_METADATA_DISABLED").filter("true"::equalsIgnoreCase).isPresent()) {
      return none("neither the environment nor a profile has any");
    }
    InstanceProfileCredentialsProvider.Builder instance =
        InstanceProfileCredentialsProvider.builder().profileFile(profiles);
    value("AWS_EC2_METADATA_SERVICE_ENDPOINT").ifPresent(instance::endpoint);
    return instance.build();
  }

  private AwsCredentialsProvider fixed(String key, String secret) {
    return StaticCredentialsProvider.create(
        value("AWS_SESSION_TOKEN").isPresent()
            ? AwsSessionCredentials.create(key, secret, value("AWS_SESSION_TOKEN").orElseThrow())
            : AwsBasicCredentials.create(key, secret));
  }

  private static AwsCredentialsProvider none(String reason) {
    return () -> {
      throw SdkClientException.create("There are no credentials: " + reason);
    };
  }

  private Optional<String> ofProfile(String property) {
    Optional<Profile> profile = profiles.profile(profileName());
    return profile.flatMap(it -> it.property(property));
  }

  private Optional<ProfileFile> read(String variable, String name, ProfileFile.Type type) {
    return value(variable)
        .map(Path::of)
        .or(() -> value("HOME").map(home -> Path.of(home, ".aws", name)))
        .filter(Files::isRegularFile)
        .map(file -> parsed(file, type));
  }

  private static ProfileFile parsed(Path file, ProfileFile.Type type) {
    try {
      return ProfileFile.builder().content(file).type(type).build();
    } catch (IllegalArgumentException | IllegalStateException | UncheckedIOException e) {
      throw new Failure(
          Finding.error(
              "aws-settings",
              file.toString(),
              "%s cannot be read as AWS profiles: %s.".formatted(file, e.getMessage()),
              "Correct the file."),
          e);
    }
  }

  private static URI url(String source, String text) {
    HttpUrl url = HttpUrl.parse(text);
    if (url == null) {
      throw new Failure(
          Finding.error(
              "aws-settings",
              source,
              source + " is not an http:// or https:// URL.",
              "Correct it, or unset it."));
    }
    return url.uri();
  }

  private Optional<String> value(String variable) {
    return Optional.ofNullable(environment.get(variable))
        .map(String::strip)
        .filter(text -> !text.isEmpty());
  }
}
