package dev.slipway.aws.client;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.autoscaling.AutoScalingClient;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.elasticloadbalancingv2.ElasticLoadBalancingV2Client;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.route53.Route53Client;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.ssm.SsmClient;
import software.amazon.awssdk.services.sts.StsClient;

/**
 * One account in one region. Clients are made when first used, from the given environment, and ride
 * out throttling together. They throw the SDK's exceptions, which {@link Errors} explains.
 */
public final class Aws implements AutoCloseable {
  private static final String FIRST_REGION = "us-east-1";

  private final Settings settings;
  private final String region;
  private final Transport transport;
  private final AwsCredentialsProvider credentials;
  private final Backoff backoff = new Backoff();
  private final Map<String, SdkClient> clients = new ConcurrentHashMap<>();

  private Aws(Map<String, String> environment, Settings settings, String region) {
    this.settings = settings;
    this.region = region;
    this.transport = new Transport(environment);
    this.credentials = settings.credentials(this::anonymousSts);
  }

  /** Calls nothing yet. */
  public static Aws in(String region, Map<String, String> environment) {
    return new Aws(environment, new Settings(environment), region);
  }

  /** In the environment's or the profile's region, for work that no cluster's file places. */
  public static Aws of(Map<String, String> environment) {
    Settings settings = new Settings(environment);
    return new Aws(environment, settings, settings.region().orElse(FIRST_REGION));
  }

  public String region() {
    return region;
  }

  /** Such as {@code aws} or {@code aws-cn}, as in an ARN. */
  public String partition() {
    return Region.of(region).metadata().partition().id();
  }

  public Ec2Client ec2() {
    return client("EC2", Ec2Client.class, Ec2Client::builder);
  }

  public AutoScalingClient autoScaling() {
    return client("AUTO_SCALING", AutoScalingClient.class, AutoScalingClient::builder);
  }

  public ElasticLoadBalancingV2Client elb() {
    return client(
        "ELASTIC_LOAD_BALANCING_V2",
        ElasticLoadBalancingV2Client.class,
        ElasticLoadBalancingV2Client::builder);
  }

  public IamClient iam() {
    return client("IAM", IamClient.class, IamClient::builder);
  }

  public Route53Client route53() {
    return client("ROUTE_53", Route53Client.class, Route53Client::builder);
  }

  public SqsClient sqs() {
    return client("SQS", SqsClient.class, SqsClient::builder);
  }

  public EventBridgeClient events() {
    return client("EVENTBRIDGE", EventBridgeClient.class, EventBridgeClient::builder);
  }

  public SsmClient ssm() {
    return client("SSM", SsmClient.class, SsmClient::builder);
  }

  public StsClient sts() {
    return client("STS", StsClient.class, StsClient::builder);
  }

  /** It follows a bucket to its own region. */
  public S3Client s3() {
    boolean elsewhere = settings.endpoint("S3").isPresent();
    return client(
        "S3",
        S3Client.class,
        () ->
            S3Client.builder()
                .forcePathStyle(elsewhere)
                .crossRegionAccessEnabled(!elsewhere)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false)));
  }

  @Override
  public void close() {
    clients.values().forEach(SdkClient::close);
    transport.close();
  }

  /** For trading a web identity for credentials, which is done without any. */
  private StsClient anonymousSts() {
    return configured("STS", StsClient.builder())
        .credentialsProvider(AnonymousCredentialsProvider.create())
        .build();
  }

  private <C extends SdkClient, B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>>
      C client(String service, Class<C> type, Supplier<B> builder) {
    return type.cast(
        clients.computeIfAbsent(
            service,
            _ -> configured(service, builder.get()).credentialsProvider(credentials).build()));
  }

  private <C, B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>> B configured(
      String service, B builder) {
    settings.endpoint(service).ifPresent(builder::endpointOverride);
    return builder
        .region(Region.of(region))
        .httpClient(transport.lane())
        .overrideConfiguration(
            with ->
                with.defaultProfileFileSupplier(settings::profiles)
                    .defaultProfileName(settings.profileName())
                    .retryStrategy(backoff.strategy())
                    .addExecutionInterceptor(new Errors.Naming()));
  }
}
