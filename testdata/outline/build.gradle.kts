plugins {
    kotlin("jvm")
}

val release: String by project

project(":app").version = release

tasks.register("stamp") {
    doLast { println(release) }
}
