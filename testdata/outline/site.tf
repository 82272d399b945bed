terraform {
  required_version = ">= 1.5"
}

# Holds the logs.
resource "aws_s3_bucket" "logs" {
  bucket = "${lookup(var.names, "}")}-logs"
  policy = <<-EOT
    { "unclosed": [
  EOT
}

variable "names" {}

region = "eu-west-1"
