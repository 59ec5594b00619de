"""The Kafka side: Faust hosts a batch loop that fetches, routes and delivers documents."""
