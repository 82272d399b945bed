<!-- Shows a shopper's basket, and lets them pay. -->
<template>
  <!-- <script>function commented() {}</script> -->
  <h1 title="a > b">It's {{ total }} for you</h1>
  <template v-if="lines.length > 0">
    <BasketLine v-for="line in lines" :key="line.id" @click="remove(line)" />
  </template>
  <p>{{ '<script>function quoted() {}</script>' }}</p>
</template>

<script lang="ts">
export const maxLines = 20
</script>

<script setup lang="ts" generic="T extends Record<string, number>">
import BasketLine from './BasketLine.vue'

const { lines } = defineProps<{ lines: T[]; currency?: string }>()
const emit = defineEmits<{ (e: 'paid', sum: number): void }>()
const total = computed(() => lines.length)

// Takes a line out of the basket.
function remove(line: T) {
  emit('paid', total.value)
}
</script>

<style scoped>
h1::after { content: "'"; }
</style>

<i18n>
{ "en": { "pay": "Pay" } }
</i18n>
