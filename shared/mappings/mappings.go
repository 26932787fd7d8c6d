// Package mappings switches Lambda's Kafka event-source mappings off and on.
package mappings

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"
)

// OfCluster are the mappings that read one MSK cluster.
type OfCluster struct {
	client *lambda.Client
	arn    string
}

// Open takes the cluster's ARN.
func Open(account aws.Config, cluster string) OfCluster {
	return OfCluster{client: lambda.NewFromConfig(account), arn: cluster}
}

// Switch implements replay.Consumers. Lambda refuses an update while another is under way, so a
// mapping between two states is left alone.
func (c OfCluster) Switch(ctx context.Context, group string, on bool) (bool, error) {
	mapping, err := c.find(ctx, group)
	if err != nil {
		return false, err
	}
	states := map[bool]string{true: "Enabled", false: "Disabled"}
	state := aws.ToString(mapping.State)
	if state == states[!on] {
		_, err = c.client.UpdateEventSourceMapping(ctx, &lambda.UpdateEventSourceMappingInput{UUID: mapping.UUID, Enabled: &on})
	}
	return state == states[on], err
}

func (c OfCluster) find(ctx context.Context, group string) (*types.EventSourceMappingConfiguration, error) {
	pages := lambda.NewListEventSourceMappingsPaginator(c.client, &lambda.ListEventSourceMappingsInput{EventSourceArn: &c.arn})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, mapping := range page.EventSourceMappings {
			if source := mapping.AmazonManagedKafkaEventSourceConfig; source != nil && aws.ToString(source.ConsumerGroupId) == group {
				return &mapping, nil
			}
		}
	}
	return nil, fmt.Errorf("no mapping reads %s as the group %s", c.arn, group)
}
