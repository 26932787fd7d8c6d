package launch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"lowtide/shared/config"
)

// Container is the name that the task definition gives its container.
const Container = "browser"

// Fargate implements crawl.Launcher on AWS.
type Fargate struct {
	Client   *ecs.Client
	Settings config.Crawl
}

// Launch passes only the names of the work, which itself is in the database.
func (f Fargate) Launch(ctx context.Context, retailer string, token int64) (string, error) {
	command := []string{retailer, strconv.FormatInt(token, 10)}
	output, err := f.Client.RunTask(ctx, &ecs.RunTaskInput{
		Cluster: &f.Settings.BrowserCluster, TaskDefinition: &f.Settings.BrowserTask, LaunchType: types.LaunchTypeFargate,
		ClientToken: new(fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(command, " "))))),
		NetworkConfiguration: &types.NetworkConfiguration{AwsvpcConfiguration: &types.AwsVpcConfiguration{
			Subnets: f.Settings.BrowserSubnets, SecurityGroups: f.Settings.BrowserSecurityGroups, AssignPublicIp: types.AssignPublicIpDisabled,
		}},
		Overrides: &types.TaskOverride{ContainerOverrides: []types.ContainerOverride{{Name: new(Container), Command: command}}},
	})
	if err != nil {
		return "", err
	}
	// A lack of capacity is no error to ECS.
	if len(output.Tasks) == 0 {
		reasons := []string{"ECS started no task"}
		for _, failure := range output.Failures {
			reasons = append(reasons, strings.TrimSpace(aws.ToString(failure.Reason)+" "+aws.ToString(failure.Detail)))
		}
		return "", errors.New(strings.Join(reasons, ": "))
	}
	return aws.ToString(output.Tasks[0].TaskArn), nil
}

// Fate does not take a missing task for a dead one, since ECS can be slow to list a new one. Its claim runs out instead.
func (f Fargate) Fate(ctx context.Context, task string) (stopped bool, reason string) {
	output, err := f.Client.DescribeTasks(ctx, &ecs.DescribeTasksInput{Cluster: &f.Settings.BrowserCluster, Tasks: []string{task}})
	if err != nil {
		slog.WarnContext(ctx, "cannot ask ECS about a browser task", "task", task, "error", err)
		return false, ""
	}
	if len(output.Tasks) == 0 || aws.ToString(output.Tasks[0].LastStatus) != "STOPPED" {
		return false, ""
	}
	reason = aws.ToString(output.Tasks[0].StoppedReason)
	for _, container := range output.Tasks[0].Containers {
		if container.Reason != nil {
			reason += "; " + *container.Reason
		}
	}
	return true, reason
}
